"""The caller's function or LinearOperator, as an operator of a solve."""

from collections.abc import Callable
from ctypes import c_int64, c_void_p
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from . import _abi, _combinators
from ._arrays import Arrays, HostArrays, Operand, dtype_name
from ._host import Array
from ._library import Handle, call
from ._operator import Operator
from ._traits import Traits


def is_function(given: object) -> bool:
    return not isinstance(given, Operator) and (callable(given) or hasattr(given, "matvec"))


@dataclass(frozen=True)
class Function:
    """It is given a vector of its own, of b's library, and returns one of that library."""

    name: str
    forward: Callable[[Array], Array]
    backward: Callable[[Array], Array] | None = None
    shape: tuple[int, int] | None = None  # a plain function is square, and as large as b
    dtype: np.dtype[Any] | None = None

    @staticmethod
    def of(given: Any, name: str) -> "Function":
        if not hasattr(given, "matvec"):
            return Function(name, given)
        dtype = getattr(given, "dtype", None)
        return Function(
            name,
            given.matvec,
            getattr(given, "rmatvec", None),
            getattr(given, "shape", None),
            None if dtype is None else np.dtype(dtype),
        )

    @property
    def _traits(self) -> Traits:
        return Traits(is_complex=self.dtype is not None and self.dtype.kind == "c")

    @property
    def H(self) -> "Function":
        if self.backward is None:
            raise TypeError(
                f"{self.name} is a function, but its adjoint is needed too; use a LinearOperator "
                "with rmatvec"
            )
        return Function(f"the adjoint of {self.name}", self.backward)

    def plan(self, arrays: Arrays, shape: tuple[int, int], dtype: str) -> Handle:
        return _combinators.function(arrays.device, partial(self._apply, arrays), shape, dtype)

    def _apply(self, arrays: Arrays, x: _abi.Dense, y: _abi.Dense) -> None:
        given = _at(x)
        if not isinstance(arrays, HostArrays):
            given = arrays.empty(given.shape, given.dtype)
            _copy(arrays, given.view, x)
        result, what = self.forward(arrays.give(given)), f"the result of {self.name}"
        shape = tuple(getattr(result, "shape", None) or np.shape(result))
        if shape not in ((y.rows,), (y.rows, 1), (1, y.rows)):
            raise ValueError(f"{what} has shape {shape}; return a vector of {y.rows} elements")
        if isinstance(arrays, HostArrays):
            arrays.overwrite(_at(y), result, what)
        else:
            if "complex" in dtype_name(result) and "complex" not in given.dtype:
                raise TypeError(f"{what} is complex, but b is real; make b complex")
            converted = arrays.empty((y.rows,), given.dtype)
            arrays.overwrite(converted, result, what)
            _copy(arrays, y, converted.view)


def _at(vector: _abi.Dense) -> Operand:
    return Operand(vector, (vector.rows,), c_void_p(vector.data))


def _copy(arrays: Arrays, target: _abi.Dense, source: _abi.Dense) -> None:
    size = c_int64(source.rows * np.dtype(_at(source).dtype).itemsize)
    call("copy", arrays.device.context, c_void_p(target.data), c_void_p(source.data), size)
