"""Sets of small numbers, 64 to a word."""

from typing import Any

import numpy as np
from numba import types
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

from prunelab.kernels.jit import Array, inner

ONE, ALL = np.uint64(1), ~np.uint64(0)


@intrinsic
def popcount(_: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda _c, builder, _s, args: builder.ctpop(args[0])


@inner
def bit(number: int) -> np.uint64:
    return ONE << np.uint64(number & 63)


@inner
def lowest_bit(at: int, word: np.uint64) -> int:
    """The least number in the word that stands at `at`."""
    return 64 * at + np.int64(trailing_zeros(word))


@inner
def every_row(bits: Array, n_rows: int) -> None:
    bits[:] = ALL
    if n_rows & 63:
        bits[-1] = bit(n_rows) - ONE
