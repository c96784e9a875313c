# @package criterion.gini
_target_: prunelab.criteria.Gini
min_branch: 1  # known weight that two branches must each hold
