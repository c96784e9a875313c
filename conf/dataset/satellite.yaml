# @package dataset.satellite
# Statlog (Landsat Satellite): 6,435 rows, 6 classes
_target_: prunelab.data.bundled.Bundled
name: satellite
