# @package _global_
question: How do size and accuracy go as label noise rises, against the Bayes limit?
defaults:
  - override /dataset: [led, waveform, parity]
  - override /discretizer: [label_change]
  - override /criterion: [gain_ratio]
  - override /pruner: [none, pre, rep, rule_post, cost_complexity, error_based]
perturb:
  label_noise: [0.0, 0.05, 0.1, 0.2, 0.3, 0.4]
