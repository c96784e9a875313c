# @package dataset.balance-scale
# Balance Scale: 625 rows, 3 classes
_target_: prunelab.data.bundled.Bundled
name: balance-scale
