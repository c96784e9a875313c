# @package pruner.shrinkage
_target_: prunelab.pruners.Shrinkage
strength: null  # null: chosen by inner cross-validation
folds: 10  # of the inner cross-validation
