# @package pruner.chi_square
_target_: prunelab.pruners.ChiSquare
alpha: 0.01
