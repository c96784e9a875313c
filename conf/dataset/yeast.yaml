# @package dataset.yeast
# Yeast: 1,484 rows, 10 classes
_target_: prunelab.data.bundled.Bundled
name: yeast
