# @package dataset.iris
# Iris: 150 rows, 3 classes
_target_: prunelab.data.bundled.Bundled
name: iris
