# @package dataset.autos
# Automobile: 205 rows, 6 classes
_target_: prunelab.data.bundled.Bundled
name: autos
