# @package dataset.cmc
# Contraceptive Method Choice: 1,473 rows, 3 classes
_target_: prunelab.data.bundled.Bundled
name: cmc
