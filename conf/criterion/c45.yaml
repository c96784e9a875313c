# @package criterion.c45
_target_: prunelab.criteria.C45
min_branch: 2  # known weight that two branches must each hold
mean_gain_filter: true  # only tests of at least the mean gain compete
many_values: true  # leave many-valued columns out of that mean
min_side: true  # a numeric test needs larger sides at larger nodes
mdl: true  # charge a numeric test for its choice of cut
positive_gain: true  # a test must gain something
