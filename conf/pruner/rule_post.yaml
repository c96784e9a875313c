# @package pruner.rule_post
_target_: prunelab.pruners.RulePost
holdout: 0.3333333333333333  # share of the training rows kept for validation
accept: both  # rule, list or both
estimate: observed  # observed or laplace
score_on: validation  # validation or training
