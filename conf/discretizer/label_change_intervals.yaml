# @package discretizer.label_change_intervals
_target_: prunelab.discretizers.LabelChangeIntervals
split: intervals  # intervals or threshold
