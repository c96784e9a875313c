# @package dataset.segment
# Image Segmentation: 2,310 rows, 7 classes
_target_: prunelab.data.bundled.Bundled
name: segment
