# @package dataset.car
# Car Evaluation: 1,728 rows, 4 classes
_target_: prunelab.data.bundled.Bundled
name: car
