# @package pruner.minimum_error
_target_: prunelab.pruners.MinimumError
m: null  # null: the number of classes
priors: uniform  # uniform or observed
