# @package dataset.vowel
# Connectionist Bench (Vowel Recognition - Deterding Data): 990 rows, 11 classes
_target_: prunelab.data.bundled.Bundled
name: vowel
