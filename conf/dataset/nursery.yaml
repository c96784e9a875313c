# @package dataset.nursery
# Nursery: 12,960 rows, 5 classes
_target_: prunelab.data.bundled.Bundled
name: nursery
