# @package pruner.cost_complexity
_target_: prunelab.pruners.CostComplexity
se: 1.0  # standard errors allowed above the least error
cost: error  # error or impurity
folds: 10  # of the inner cross-validation
holdout: null  # a share here replaces the inner cross-validation
