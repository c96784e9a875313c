# @package dataset.monks-3
# MONK's Problems (3): 432 rows, 2 classes
_target_: prunelab.data.bundled.Bundled
name: monks-3
