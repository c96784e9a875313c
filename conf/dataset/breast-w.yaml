# @package dataset.breast-w
# Breast Cancer Wisconsin (Original): 699 rows, 2 classes
_target_: prunelab.data.bundled.Bundled
name: breast-w
