# @package dataset.credit-a
# Credit Approval: 690 rows, 2 classes
_target_: prunelab.data.bundled.Bundled
name: credit-a
