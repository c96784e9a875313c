# @package discretizer.equal_width
_target_: prunelab.discretizers.EqualWidth
split: intervals  # intervals or threshold
bins: 5
