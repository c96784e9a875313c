# @package criterion.gain
_target_: prunelab.criteria.Gain
min_branch: 1  # known weight that two branches must each hold
