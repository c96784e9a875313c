# @package discretizer.label_change
_target_: prunelab.discretizers.LabelChange
