# @package _global_
question: Which of C4.5's ingredients matter?
defaults:
  - override /dataset: [classic]
  - override /discretizer: [c45]
  - override /criterion: [c45]
  - override /pruner: [error_based]
ablation:
  no pruning: {pruner: none}
  no subtree raising: {pruner.error_based.raising: false}
  no collapsing: {pruner.error_based.collapse: false}
  branches of one row: {criterion.c45.min_branch: 1}
  no MDL charge for cuts: {criterion.c45.mdl: false}
  no minimum side: {criterion.c45.min_side: false}
  no mean-gain filter: {criterion.c45.mean_gain_filter: false}
  no many-values guard: {criterion.c45.many_values: false}
  zero gain allowed: {criterion.c45.positive_gain: false}
  midpoint thresholds: {discretizer.c45.lower: false}
