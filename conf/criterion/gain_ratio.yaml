# @package criterion.gain_ratio
_target_: prunelab.criteria.GainRatio
min_branch: 1  # known weight that two branches must each hold
mean_gain_filter: true  # only tests of at least the mean gain compete
