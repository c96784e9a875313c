"""The learner: growing a tree, and the two kinds of model that a pruner can return."""
