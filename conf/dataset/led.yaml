# @package dataset.led
# A digit on a faulty seven-segment display. Bayes accuracy: 74.0% at a noise of 0.1.
_target_: prunelab.data.generators.Led
size: 1000
irrelevant: 17  # random bits beside the seven segments
noise: 0.1  # the chance that a segment is wrong
seed: 0
