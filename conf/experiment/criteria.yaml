# @package _global_
question: Does a date column fool gain, and does gain ratio or pruning save it?
defaults:
  - override /dataset: [classic]
  - override /discretizer: [label_change]
  - override /criterion: [gain, gain_ratio, gini, c45]
  - override /pruner: [none, rep]
perturb:
  identifier: [false, true]
