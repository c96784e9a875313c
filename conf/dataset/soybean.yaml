# @package dataset.soybean
# Soybean (Large): 683 rows, 19 classes
_target_: prunelab.data.bundled.Bundled
name: soybean
