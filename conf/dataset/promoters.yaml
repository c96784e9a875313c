# @package dataset.promoters
# Molecular Biology (Promoter Gene Sequences): 106 rows, 2 classes
_target_: prunelab.data.bundled.Bundled
name: promoters
