# @package pruner.rep
_target_: prunelab.pruners.Rep
holdout: 0.3333333333333333  # share of the training rows kept for validation
leaf_label: majority  # majority, sample or backfit
