# @package dataset.hepatitis
# Hepatitis: 155 rows, 2 classes
_target_: prunelab.data.bundled.Bundled
name: hepatitis
