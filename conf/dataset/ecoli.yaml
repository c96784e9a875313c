# @package dataset.ecoli
# Ecoli: 336 rows, 8 classes
_target_: prunelab.data.bundled.Bundled
name: ecoli
