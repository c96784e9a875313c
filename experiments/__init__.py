"""Scripts that use prunelab: the paper, its calibration and the benchmarks."""
