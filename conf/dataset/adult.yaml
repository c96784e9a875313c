# @package dataset.adult
# Adult: 48,842 rows, 2 classes
_target_: prunelab.data.bundled.Bundled
name: adult
