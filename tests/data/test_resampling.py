import numpy as np
import pytest

from prunelab.data.resampling import assign_folds, derive_seed, hold_out, sample

Y = np.random.default_rng(0).permutation(np.repeat(range(5), [103, 40, 7, 2, 1]))


@pytest.mark.parametrize("folds", [2, 10, len(Y)])
def test_folds_differ_by_at_most_a_row_in_all_and_in_each_class(folds):
    fold_of = assign_folds(Y, folds, np.random.default_rng(1))
    for rows in (fold_of, *(fold_of[c == Y] for c in range(5))):
        assert np.ptp(np.bincount(rows, minlength=folds)) <= 1


@pytest.mark.parametrize("fraction", [0.01, 1 / 3, 0.5, 0.9, 1])
def test_a_sample_takes_its_share_of_each_class(fraction):
    mask = sample(Y, fraction, np.random.default_rng(1))
    assert mask.sum() == int(fraction * len(Y) + 0.5)
    assert np.abs(np.bincount(Y[mask], minlength=5) - fraction * np.bincount(Y)).max() < 1


def test_a_holdout_leaves_every_class_a_row():
    assert set(Y[~sample(Y, 0.95, np.random.default_rng(1))]) != set(Y)
    assert set(Y[~hold_out(Y, 0.95, np.random.default_rng(1))]) == set(Y)


def test_each_seed_gives_its_own_holdout():
    rngs = (np.random.default_rng(derive_seed(seed, "holdout")) for seed in (0, 0, 1, 2))
    assert len({hold_out(Y, 1 / 3, rng).tobytes() for rng in rngs}) == 3


def test_a_seed_is_the_same_in_every_process():
    assert derive_seed(0, 150, "holdout") == 17923122199794924393
    assert derive_seed(1, 23) != derive_seed(12, 3)
