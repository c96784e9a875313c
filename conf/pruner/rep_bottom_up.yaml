# @package pruner.rep_bottom_up
_target_: prunelab.pruners.RepBottomUp
holdout: 0.3333333333333333  # share of the training rows kept for validation
