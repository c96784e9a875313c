# @package dataset.ionosphere
# Ionosphere: 351 rows, 2 classes
_target_: prunelab.data.bundled.Bundled
name: ionosphere
