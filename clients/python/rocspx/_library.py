"""Calling librocspx, whose failures become exceptions."""

import ctypes
import os
import threading
import weakref
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import ParamSpec, TypeVar

from . import _callbacks, _runtime
from ._pickling import Reduced, reduced, restores

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

LIBRARY_PATH = Path(__file__).with_name("librocspx.so")
_library = _runtime.load(LIBRARY_PATH)
_library.rocspx_last_error.restype = ctypes.c_char_p
_library.rocspx_status_name.restype = ctypes.c_char_p

# A context takes one thread at a time, and all objects on a device share one.
_lock = threading.RLock()

# Why this process, a forked child, can make no call. It is empty if it can.
_fork_fault = ""


@restores("Error")
class Error(RuntimeError):
    """A failure with the C library's message. `status` is its name, such as "ROCSPX_TOO_LARGE"."""

    def __init__(self, message: str, status: str = "") -> None:
        super().__init__(message)
        self.status = status

    def __reduce__(self) -> Reduced:
        return reduced("Error", message=str(self), status=self.status)


def forbid_calls(fault: str) -> None:
    """For a forked child. Its objects are then dropped with no call, as the parent owns them."""
    global _fork_fault
    _fork_fault = fault


def _after_fork() -> None:
    """Only the forking thread lives on in the child, so a lock that another held stays locked."""
    global _lock
    if _lock.acquire(blocking=False):
        _lock.release()
    else:
        _lock = threading.RLock()
        forbid_calls("while another thread was in a call of rocspx")


os.register_at_fork(after_in_child=_after_fork)


def exclusive(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Keeps other threads out from the choice of a stream until the work is enqueued on it."""

    @wraps(function)
    def locked(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        with _lock:
            return function(*args, **kwargs)

    return locked


@exclusive
def call(name: str, *arguments: object) -> None:
    if _fork_fault:
        raise Error(
            f"this process was forked {_fork_fault}, so it cannot use the device; start it with "
            'multiprocessing.get_context("spawn")',
            "ROCSPX_NOT_SUPPORTED",
        )
    function = getattr(_library, f"rocspx_{name}")
    if _callbacks.vector_maps:
        status = _callbacks.call_with_maps(function, arguments)
    else:
        status = function(*arguments)
    if status != 0:
        message = _library.rocspx_last_error().decode(errors="replace")
        raise Error(message, _library.rocspx_status_name(status).decode())


@exclusive
def release(name: str, *arguments: object) -> None:
    if not _fork_fault:
        getattr(_library, f"rocspx_{name}")(*arguments)


class Handle:
    """A pointer that a call fills through `address`, and that is given up with this object."""

    def __init__(self, function: str, *owner: object) -> None:
        self._as_parameter_ = ctypes.c_void_p()
        self.address = ctypes.byref(self._as_parameter_)
        finalizer = weakref.finalize(self, release, function, *owner, self._as_parameter_)
        # The GPU's runtime may have gone by the time of the exit handlers.
        finalizer.atexit = False  # type: ignore[misc]

    @property
    def value(self) -> int | None:
        return self._as_parameter_.value
