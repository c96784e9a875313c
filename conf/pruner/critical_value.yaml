# @package pruner.critical_value
_target_: prunelab.pruners.CriticalValue
holdout: 0.3333333333333333  # share of the training rows kept for validation
