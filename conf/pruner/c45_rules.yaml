# @package pruner.c45_rules
_target_: prunelab.pruners.C45Rules
confidence: 0.25  # lower prunes more
redundancy: 0.5  # weight of the rules' bits against the exceptions'
