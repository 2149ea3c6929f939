"""Python functions that the C library calls, and the exceptions that they raise."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

from . import _abi

VectorMap = Callable[[_abi.Dense, _abi.Dense], None]

# Those of the function plans that the C library still holds, by the key that it passes back.
vector_maps: dict[int, VectorMap] = {}
_keys = count(1)
_raised_by_maps: list[BaseException] = []


@contextmanager
def reraising(callback: Callable[..., object], raised: list[BaseException]) -> Iterator[None]:
    """Ends by raising the first exception that the callback has put in the list."""

    # A Ctrl-C that came while C was running is raised on entering the callback, before its try.
    # ctypes passes it to this hook, which by default only prints it.
    def keep_interrupt(unraisable: Any) -> None:
        trace = unraisable.exc_traceback
        if trace and trace.tb_frame.f_code is callback.__code__:
            raised.append(unraisable.exc_value)
        else:
            earlier_hook(unraisable)

    earlier_hook, sys.unraisablehook = sys.unraisablehook, keep_interrupt
    try:
        yield
    finally:
        sys.unraisablehook = earlier_hook
        if raised:
            first = raised[0]
            raised.clear()
            raise first from first.__cause__


def _apply(key: int, x: _abi.Dense, y: _abi.Dense) -> bool:
    """Any status but zero ends the C call."""
    try:
        if not _raised_by_maps:
            vector_maps[key](x, y)
    except BaseException as error:
        _raised_by_maps.append(error)
    return bool(_raised_by_maps)


_c_apply = _abi.ApplyFunction(_apply)
_c_release = _abi.ReleaseFunction(vector_maps.pop)


@contextmanager
def described(vector_map: VectorMap, **fields: int) -> Iterator[_abi.FunctionDesc]:
    """For the call that makes a plan of the map. If that succeeds, the plan keeps the map."""
    key = next(_keys)
    yield _abi.FunctionDesc(apply=_c_apply, release=_c_release, data=key, **fields)
    vector_maps[key] = vector_map


def call_with_maps(function: Callable[..., int], arguments: tuple[object, ...]) -> int:
    """For a C call that may run a function plan."""
    with reraising(_apply, _raised_by_maps):
        return function(*arguments)
