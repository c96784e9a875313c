# @package dataset.parity
# Is an odd number of bits set? No single column tells anything. Bayes accuracy: 1 - noise.
_target_: prunelab.data.generators.Parity
size: 1000
bits: 3
irrelevant: 5  # bits that the class ignores
noise: 0.0  # the chance that a label is wrong
seed: 0
