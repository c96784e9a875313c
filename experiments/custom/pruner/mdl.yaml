# @package pruner.mdl
_target_: mdl.Mdl
tree_weight: 1.0
