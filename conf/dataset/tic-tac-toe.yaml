# @package dataset.tic-tac-toe
# Tic-Tac-Toe Endgame: 958 rows, 2 classes
_target_: prunelab.data.bundled.Bundled
name: tic-tac-toe
