# @package dataset.optdigits
# Optical Recognition of Handwritten Digits: 5,620 rows, 10 classes
_target_: prunelab.data.bundled.Bundled
name: optdigits
