# @package _global_
question: Which ingredients of rule post-pruning matter?
defaults:
  - override /dataset: [classic]
  - override /discretizer: [label_change]
  - override /criterion: [gain_ratio]
  - override /pruner: [rule_post]
ablation:
  accept by the rule alone: {pruner.rule_post.accept: rule}
  accept by the list alone: {pruner.rule_post.accept: list}
  Laplace estimate: {pruner.rule_post.estimate: laplace}
  score on training rows: {pruner.rule_post.score_on: training}
  Laplace on training rows: {pruner.rule_post.estimate: laplace, pruner.rule_post.score_on: training}
  the unpruned tree: {pruner: none_holdout}
  reduced-error pruning: {pruner: rep}
  C4.5 rules: {pruner: c45_rules}
