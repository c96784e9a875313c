defaults:
  - _self_
  - dataset: [classic]
  - discretizer: [label_change]
  - criterion: [gain_ratio]
  - pruner: [none, none_holdout, pre, rep, rule_post]

name: null  # null: the experiment's, or "default"
question: ""
out: null  # null: results/NAME

data: null  # your file or folder, in place of `dataset`
target: null  # null: the last column
read:
  nominal: []
  drop: []
  missing: []
  header: null
  skip_rows: 0
  separator: null
  decimal: null
  thousands: null
  encoding: null
  sheet: null

seed: 0
cv:
  folds: 10
  repeats: 10

perturb:  # a list sweeps any of these
  label_noise: 0.0
  attribute_noise: 0.0
  train_size: 1.0
  identifier: false

ablation: {}  # the name of a change -> the settings that it changes

metrics: []  # further columns of scores.csv: macro_f1, auc, brier
optimal: false  # also score the optimal pruning of each method's tree
curves:
  repeats: 1  # how many of the repeats record curves

report:
  enabled: true
  metric: accuracy
  size: leaves
  alpha: 0.05
  posthoc: wilcoxon_holm
  rope: 0.01
  width: page
  curve_sets: 4

explain:  # report.html follows one fit step by step
  enabled: false
  depth: 3  # the levels of tests that are drawn

n_jobs: -1
cluster: null  # the address of a Dask scheduler
cluster_wait: 60  # seconds that the cluster may be without a worker
