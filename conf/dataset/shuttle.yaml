# @package dataset.shuttle
# Statlog (Shuttle): 58,000 rows, 7 classes
_target_: prunelab.data.bundled.Bundled
name: shuttle
