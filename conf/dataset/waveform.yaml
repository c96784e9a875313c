# @package dataset.waveform
# Three classes of noisy waves. Bayes accuracy: 86.7%.
_target_: prunelab.data.generators.Waveform
size: 1000
irrelevant: 0  # columns of pure noise beside the 21 points
seed: 0
