# @package dataset.credit-g
# Statlog (German Credit Data): 1,000 rows, 2 classes
_target_: prunelab.data.bundled.Bundled
name: credit-g
