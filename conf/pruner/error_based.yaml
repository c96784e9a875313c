# @package pruner.error_based
_target_: prunelab.pruners.ErrorBased
confidence: 0.25  # lower prunes more
raising: true  # a node may be replaced by its heaviest branch
collapse: true  # first remove splits that save no training error
