# @package _global_
question: How do all methods rank on accuracy, size and time? Which overprune or underprune against the optimal pruning?
defaults:
  - override /dataset: [classic]
  - override /discretizer: [c45]
  - override /criterion: [c45]
  - override /pruner:
      [none, none_holdout, pre, chi_square, rep, rep_bottom_up, rule_post, pessimistic,
       minimum_error, critical_value, cost_complexity, cost_complexity_0se, error_based,
       c45_rules, shrinkage]
optimal: true
metrics: [macro_f1, auc, brier]
