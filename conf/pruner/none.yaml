# @package pruner.none
_target_: prunelab.pruners.Unpruned
