# @package _global_
question: Does test accuracy fall as a tree grows on noisy data, and how much does pruning win back?
defaults:
  - override /dataset: [led, cmc, credit-g, yeast]
  - override /discretizer: [label_change]
  - override /criterion: [gain]
  - override /pruner: [none, none_holdout, pre, rep, rule_post]
curves:
  repeats: ${cv.repeats}
