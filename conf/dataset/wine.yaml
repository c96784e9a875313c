# @package dataset.wine
# Wine: 178 rows, 3 classes
_target_: prunelab.data.bundled.Bundled
name: wine
