# @package _global_
question: Do pruned trees keep growing after accuracy has levelled off?
defaults:
  - override /dataset: [led, waveform, adult]
  - override /discretizer: [c45]
  - override /criterion: [c45]
  - override /pruner: [none, rep, cost_complexity, error_based]
dataset:
  led:
    size: 24000
  waveform:
    size: 24000
perturb:
  train_size: [100, 300, 1000, 3000, 10000, 20000]
cv:
  repeats: 3
