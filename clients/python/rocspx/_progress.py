"""The caller's progress function, as one that the C library can call."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from . import _abi
from ._callbacks import reraising


@contextmanager
def c_progress(progress: Callable[[int, float], object] | None, earlier: int) -> Iterator[Any]:
    """Counts on from `earlier` iterations. An exception stops the solve, and is raised here."""
    if progress is None:
        yield _abi.ProgressFunction()
        return
    if not callable(progress):
        raise TypeError(f"progress is {progress!r}; use a function of (iterations, residual)")
    raised: list[BaseException] = []

    def report(_: int | None, so_far: Any) -> bool:
        try:
            return bool(raised or progress(earlier + so_far[0].iterations, so_far[0].residual))
        except BaseException as error:
            raised.append(error)
            return True

    with reraising(report, raised):
        yield _abi.ProgressFunction(report)
