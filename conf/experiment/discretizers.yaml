# @package _global_
question: Do label changes beat equal widths, and at which number of bins?
defaults:
  - override /dataset:  # the classic sets whose columns are all numeric
      [balance-scale, breast-w, ecoli, glass, haberman, ionosphere, iris, optdigits, satellite,
       segment, sonar, spambase, vehicle, vowel, wdbc, wine, yeast]
  - override /discretizer: [equal_width, equal_frequency, label_change, label_change_intervals, mdlp, c45]
  - override /criterion: [gain_ratio]
  - override /pruner: [error_based]
discretizer:
  equal_width:
    bins: [2, 3, 5, 10, 20]
  equal_frequency:
    bins: [2, 3, 5, 10, 20]
