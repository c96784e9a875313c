# @package dataset.spambase
# Spambase: 4,601 rows, 2 classes
_target_: prunelab.data.bundled.Bundled
name: spambase
