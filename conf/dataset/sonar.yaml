# @package dataset.sonar
# Connectionist Bench (Sonar, Mines vs. Rocks): 208 rows, 2 classes
_target_: prunelab.data.bundled.Bundled
name: sonar
