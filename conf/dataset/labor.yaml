# @package dataset.labor
# Labor Relations: 57 rows, 2 classes
_target_: prunelab.data.bundled.Bundled
name: labor
