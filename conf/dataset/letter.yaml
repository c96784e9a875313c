# @package dataset.letter
# Letter Recognition: 20,000 rows, 26 classes
_target_: prunelab.data.bundled.Bundled
name: letter
