# @package dataset.monks-2
# MONK's Problems (2): 432 rows, 2 classes
_target_: prunelab.data.bundled.Bundled
name: monks-2
