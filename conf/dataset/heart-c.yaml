# @package dataset.heart-c
# Heart Disease (Cleveland): 303 rows, 2 classes
_target_: prunelab.data.bundled.Bundled
name: heart-c
