# @package dataset.glass
# Glass Identification: 214 rows, 6 classes
_target_: prunelab.data.bundled.Bundled
name: glass
