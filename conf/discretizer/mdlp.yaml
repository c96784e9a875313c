# @package discretizer.mdlp
_target_: prunelab.discretizers.Mdlp
split: intervals  # intervals or threshold
