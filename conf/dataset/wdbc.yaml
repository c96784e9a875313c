# @package dataset.wdbc
# Breast Cancer Wisconsin (Diagnostic): 569 rows, 2 classes
_target_: prunelab.data.bundled.Bundled
name: wdbc
