# @package _global_
question: How much should be held out, and how should a pruned node be labelled?
defaults:
  - override /dataset: [classic]
  - override /discretizer: [label_change]
  - override /criterion: [gain_ratio]
  - override /pruner: [rep]
pruner:
  rep:
    holdout: [0.1, 0.2, 0.33, 0.5, 0.67]
    leaf_label: [majority, sample, backfit]
