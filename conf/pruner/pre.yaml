# @package pruner.pre
_target_: prunelab.pruners.Pre
min_fraction: 0.05  # stop under this share of the growing rows
min_gain: 0.01  # stop at this impurity decrease or less
max_depth: null  # the root has depth 0
