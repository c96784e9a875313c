# @package dataset.zoo
# Zoo: 101 rows, 7 classes
_target_: prunelab.data.bundled.Bundled
name: zoo
