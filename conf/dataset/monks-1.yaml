# @package dataset.monks-1
# MONK's Problems (1): 432 rows, 2 classes
_target_: prunelab.data.bundled.Bundled
name: monks-1
