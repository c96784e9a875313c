# @package dataset.vote
# Congressional Voting Records: 435 rows, 2 classes
_target_: prunelab.data.bundled.Bundled
name: vote
