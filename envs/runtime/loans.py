"""Giving a batch's observations away without a copy, and using their memory again once nobody holds them."""

import weakref
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Observations = NDArray[np.float32]


def _returned() -> None:
    """In place of a weak reference to an array that is not on loan."""


class Loans:
    """A new array for each step would cost page faults, and push the games out of the processor's cache."""

    def __init__(self) -> None:
        self._loan: Callable[[], object] = _returned
        self._spare: Observations | None = None
        self._spare_loan: Callable[[], object] = _returned

    def __reduce__(self) -> tuple[Any, ...]:
        return Loans, ()

    def lend(self, array: Observations) -> Observations:
        # Made over a memoryview, it is the base of every view of it, and so lives as long as any of them.
        lent: Observations = np.asarray(array.data)
        self._loan = weakref.ref(lent)
        return lent

    def writable(self, array: Observations) -> Observations:
        """The array that was last lent, if it has come back; or else another like it."""
        if self._loan() is None:
            return array
        free = self._spare if self._spare is not None and self._spare_loan() is None else np.empty_like(array)
        self._spare, self._spare_loan, self._loan = array, self._loan, _returned
        return free
