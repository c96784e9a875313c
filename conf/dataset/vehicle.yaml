# @package dataset.vehicle
# Statlog (Vehicle Silhouettes): 846 rows, 4 classes
_target_: prunelab.data.bundled.Bundled
name: vehicle
