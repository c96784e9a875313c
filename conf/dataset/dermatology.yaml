# @package dataset.dermatology
# Dermatology: 366 rows, 6 classes
_target_: prunelab.data.bundled.Bundled
name: dermatology
