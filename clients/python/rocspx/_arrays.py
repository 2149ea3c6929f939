"""Arrays of NumPy, CuPy and PyTorch as operands. A result is of the same kind as its input."""

import sys
from ctypes import c_int64, c_void_p
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from . import _abi, _dlpack
from ._device import Device
from ._library import Handle, call

Array: TypeAlias = Any


def library_of(array: object) -> str:
    """The module's name: cupy or torch for what lies on a device, and otherwise numpy."""
    cupy, torch = sys.modules.get("cupy"), sys.modules.get("torch")
    if cupy and isinstance(array, cupy.ndarray):
        return "cupy"
    return "torch" if torch and isinstance(array, torch.Tensor) and array.is_cuda else "numpy"


def dtype_name(array: Array) -> str:
    return str(array.dtype).removeprefix("torch.")


def type_code(dtype: str) -> int:
    return _abi.enumerator(_abi.TYPES, dtype, "the dtype")


@dataclass
class Operand:
    view: _abi.Dense
    shape: tuple[int, ...]
    owner: Any  # the device array, or the handle of a copy

    @property
    def dtype(self) -> str:
        return _abi.TYPES[int(self.view.type)]


def _dense(
    address: int | None, dtype: str, shape: tuple[int, ...], strides: tuple[int, ...] | None = None
) -> _abi.Dense:
    if len(shape) not in (1, 2):
        raise ValueError(f"an operand has shape {shape}; use a vector, or vectors as columns")
    rows, cols = (*shape, 1)[:2]
    row_stride, col_stride = (*strides, 1)[:2] if strides else (cols, 1)
    # A stride that is never taken may be anything.
    return _abi.Dense(
        address,
        type_code(dtype),
        rows,
        cols,
        row_stride if rows > 1 and cols > 0 else 1,
        col_stride if cols > 1 and rows > 0 else 1,
    )


def _converted(array: Array, dtype: str | None) -> Array:
    """Rounds to a floating dtype, but changes no number for an integer one.

    With no dtype, those that the C library lacks become float64.
    """
    host = np.asarray(array)
    if host.dtype.kind not in "biufc":
        raise TypeError(f"an operand is a {type(array).__name__}, not an array of numbers")
    dtype = dtype or (host.dtype.name if host.dtype.name in _abi.TYPES else "float64")
    if np.dtype(dtype).kind in "fc" or host.dtype.kind == "c":
        return host.astype(dtype, order="C", casting="same_kind", copy=False)
    with np.errstate(invalid="ignore"):
        whole = host.astype(dtype, order="C", copy=False)
    if (changed := host[whole != host]).size:
        raise ValueError(f"an operand holds {changed[0]}, which {dtype} cannot")
    return whole


class HostArrays:
    """Copies to the device and back."""

    def __init__(self, device: Device) -> None:
        self._context = device.context

    def empty(self, shape: tuple[int, ...], dtype: str) -> Operand:
        memory = Handle("free", self._context)
        size = int(np.prod(shape)) * np.dtype(dtype).itemsize
        call("malloc", self._context, c_int64(size), memory.address)
        return Operand(_dense(memory.value, dtype, shape), shape, memory)

    def take(self, array: Array, dtype: str | None = None) -> Operand:
        host = _converted(array, dtype)
        operand = self.empty(host.shape, host.dtype.name)
        call("copy", self._context, operand.owner, c_void_p(host.ctypes.data), c_int64(host.nbytes))
        return operand

    def copy(self, array: Array, dtype: str) -> Operand:
        return self.take(array, dtype)

    def give(self, operand: Operand, count: int | None = None) -> Array:
        host = np.empty(operand.shape if count is None else count, operand.dtype)
        call("copy", self._context, c_void_p(host.ctypes.data), operand.owner, c_int64(host.nbytes))
        return host


class DeviceArrays:
    """Uses CuPy's or PyTorch's arrays where they lie, on that library's current stream."""

    def __init__(self, device: Device, library: str) -> None:
        self._number = device.number
        self._library = library
        self._module = sys.modules[library]
        if library == "torch":
            stream = self._module.cuda.current_stream(device.number)
            device.use_stream(stream.cuda_stream, stream)
        else:
            with self._module.cuda.Device(device.number):
                stream = self._module.cuda.get_current_stream()
            device.use_stream(stream.ptr, stream)

    def empty(self, shape: tuple[int, ...], dtype: str) -> Operand:
        if self._library == "torch":
            element = getattr(self._module, dtype)
            return self.take(self._module.empty(shape, dtype=element, device=self._number))
        with self._module.cuda.Device(self._number):
            return self.take(self._module.empty(shape, dtype))

    def take(self, array: Array, dtype: str | None = None) -> Operand:
        """Never converts: the C library names a wrong type."""
        if library_of(array) != self._library:
            raise TypeError(
                f"an operand is a {type(array).__name__}, but another is of {self._library}"
            )
        if (number := array.__dlpack_device__()[1]) != self._number:
            raise ValueError(f"an operand is on device {number}, but the matrix on {self._number}")
        if self._library == "torch":
            array = array.resolve_conj().resolve_neg()
        address, strides = _dlpack.locate(array)
        shape = tuple(array.shape)
        return Operand(_dense(address, dtype_name(array), shape, strides), shape, array)

    def copy(self, array: Array, dtype: str) -> Operand:
        source = self.take(array)
        operand = self.empty(source.shape, source.dtype)
        operand.owner[...] = source.owner
        return operand

    def give(self, operand: Operand, count: int | None = None) -> Array:
        return operand.owner[:count]


Arrays: TypeAlias = HostArrays | DeviceArrays


def arrays_of(library: str, device: Device) -> Arrays:
    return HostArrays(device) if library == "numpy" else DeviceArrays(device, library)


def take_contiguous(arrays: Arrays, array: Array, dtype: str | None = None) -> Operand:
    """For what the C library takes as a bare pointer."""
    operand = arrays.take(array, dtype)
    if len(operand.shape) != 1 or operand.view.row_stride != 1:
        raise ValueError("indices and values are vectors with no gaps between their elements")
    return operand
