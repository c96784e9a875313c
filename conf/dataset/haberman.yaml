# @package dataset.haberman
# Haberman's Survival: 306 rows, 2 classes
_target_: prunelab.data.bundled.Bundled
name: haberman
