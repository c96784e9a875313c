# @package discretizer.c45
_target_: prunelab.discretizers.C45
min_gap: 1.0e-05  # values closer than this are not told apart
lower: true  # lower a cut to a value that occurs
