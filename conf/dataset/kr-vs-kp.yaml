# @package dataset.kr-vs-kp
# Chess (King-Rook vs. King-Pawn): 3,196 rows, 2 classes
_target_: prunelab.data.bundled.Bundled
name: kr-vs-kp
