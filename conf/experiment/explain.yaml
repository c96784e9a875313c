# @package _global_
question: What happens, step by step, when a tree is grown, pruned and turned into rules?
defaults:
  - override /dataset: [breast-w]
  - override /discretizer: [label_change]
  - override /criterion: [gain]
  - override /pruner: [rep, rule_post]
cv:
  folds: 3
  repeats: 1
report:
  enabled: false
explain:
  enabled: true
  depth: 6  # all of this tree
