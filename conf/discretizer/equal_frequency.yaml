# @package discretizer.equal_frequency
_target_: prunelab.discretizers.EqualFrequency
split: intervals  # intervals or threshold
bins: 5
