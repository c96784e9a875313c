# @package dataset.splice
# Molecular Biology (Splice-junction Gene Sequences): 3,190 rows, 3 classes
_target_: prunelab.data.bundled.Bundled
name: splice
