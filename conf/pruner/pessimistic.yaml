# @package pruner.pessimistic
_target_: prunelab.pruners.Pessimistic
