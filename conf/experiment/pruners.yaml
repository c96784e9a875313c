# @package _global_
question: Which pruning strategy is best? Is pre-pruning faster and post-pruning better, do rules beat reduced-error pruning, and what does the holdout itself cost?
defaults:
  - override /dataset: [classic]
  - override /discretizer: [equal_width, label_change]
  - override /criterion: [gain, gain_ratio]
  - override /pruner: [none, none_holdout, pre, rep, rule_post]
