# @package pruner.none_holdout
_target_: prunelab.pruners.UnprunedHoldout
holdout: 0.3333333333333333  # share of the training rows kept for validation
