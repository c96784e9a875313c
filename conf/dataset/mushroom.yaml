# @package dataset.mushroom
# Mushroom: 8,124 rows, 2 classes
_target_: prunelab.data.bundled.Bundled
name: mushroom
