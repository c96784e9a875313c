# @package dataset.playtennis
# Mitchell's textbook example: 14 rows, 2 classes
_target_: prunelab.data.bundled.Bundled
name: playtennis
