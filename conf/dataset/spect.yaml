# @package dataset.spect
# SPECT Heart: 267 rows, 2 classes
_target_: prunelab.data.bundled.Bundled
name: spect
