"""Arrays of NumPy, CuPy and PyTorch as operands. A result is of the same kind as its input."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from contextlib import nullcontext
from ctypes import c_int64, c_void_p
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from . import _abi, _dlpack
from ._device import Device
from ._host import Array, converted, host_array
from ._library import LIBRARY_PATH, Handle, call
from ._runtime import require_one_runtime


def library_of(array: object) -> str:
    """The module's name: cupy or torch for what lies on a device, and otherwise numpy."""
    cupy, torch = sys.modules.get("cupy"), sys.modules.get("torch")
    if cupy and isinstance(array, cupy.ndarray):
        return "cupy"
    return "torch" if torch and isinstance(array, torch.Tensor) and array.is_cuda else "numpy"


@cache  # NumPy takes microseconds to name a dtype
def _name_of(dtype: object) -> str:
    return str(dtype).removeprefix("torch.")


def dtype_name(array: Array) -> str:
    return _name_of(array.dtype)


def device_number_of(array: Array) -> int | None:
    """None for what lies on the host."""
    library = library_of(array)
    return None if library == "numpy" else _DEVICE_ARRAYS[library].number_of(array)


def locate(array: Array) -> tuple[int, Hashable]:
    """A device array's address, and its layout: all else that `take` reads of it."""
    library = library_of(array)
    return (0, None) if library == "numpy" else _DEVICE_ARRAYS[library].locate(array)


@cache
def type_code(dtype: str) -> int:
    return _abi.enumerator(_abi.TYPES, dtype, "the dtype")


# The fewest real vectors for which the wide kernel beats that of CSR's tiles, as in the library's
# is_wide_for_tiles().
_WIDE = {type_code("float32"): 4, type_code("float64"): 8}


@dataclass(slots=True)
class Operand:
    view: _abi.Dense
    shape: tuple[int, ...]
    owner: Any  # the device array, or the handle of a copy

    @property
    def dtype(self) -> str:
        return _abi.TYPES[int(self.view.type)]

    @property
    def is_wide(self) -> bool:
        """Whether the C library gives these vectors to its wide kernel, whatever the layout."""
        view = self.view
        return bool(view.col_stride < view.row_stride and view.cols >= _WIDE.get(view.type, 32))

    def column_major_model(self) -> "Operand":
        """To plan for as many vectors in that order. It has no data."""
        view = _dense(None, self.dtype, self.shape, (1, self.shape[0]))
        return Operand(view, self.shape, self.owner)

    def transposed(self) -> "Operand":
        view = self.view
        shape, strides = (view.cols, view.rows), (view.col_stride, view.row_stride)
        return Operand(_dense(view.data, self.dtype, shape, strides), shape, self.owner)


def _dense(
    address: int | None, dtype: str, shape: tuple[int, ...], strides: tuple[int, ...] | None = None
) -> _abi.Dense:
    rows, cols = (*shape, 1, 1)[:2]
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


def real_and_imaginary(operand: Operand) -> list[Operand]:
    """Two real views of complex vectors."""
    view, real = operand.view, np.finfo(operand.dtype).dtype
    strides = 2 * view.row_stride, 2 * view.col_stride
    addresses = view.data, view.data and view.data + real.itemsize
    return [
        Operand(_dense(address, real.name, operand.shape, strides), operand.shape, operand.owner)
        for address in addresses
    ]


def _check_axes(shape: tuple[int, ...], what: str) -> None:
    if len(shape) not in (1, 2):
        raise ValueError(f"{what} has shape {shape}; use a vector, or vectors as columns")


def _reshaped(array: Array, what: str, shape: tuple[int, ...]) -> Array:
    """A vector, a row and a column stand for one another."""
    given, length = tuple(array.shape), shape[0]
    if given == shape:
        return array
    forms = {(length,): np.s_[:], (length, 1): np.s_[:, 0], (1, length): np.s_[0]}
    if given not in forms or shape not in forms:
        raise ValueError(f"{what} has shape {given}; use {shape}")
    vector = array[forms[given]]
    return vector if len(shape) == 1 else vector[:, None]


class HostArrays:
    """Copies to the device and back."""

    def __init__(self, device: Device) -> None:
        self.device = device
        self._context = device.context

    def on_device(self) -> Any:
        return nullcontext()

    def empty(self, shape: tuple[int, ...], dtype: str) -> Operand:
        memory = Handle("free", self._context)
        size = int(np.prod(shape)) * np.dtype(dtype).itemsize
        call("malloc", self._context, c_int64(size), memory.address)
        return Operand(_dense(memory.value, dtype, shape), shape, memory)

    def take(self, array: Array, what: str, dtype: str) -> Operand:
        host = converted(host_array(array, what), dtype, what)
        _check_axes(host.shape, what)
        operand = self.empty(host.shape, dtype)
        self.overwrite(operand, host, what)
        return operand

    def overwrite(self, operand: Operand, array: Array, what: str) -> None:
        """The operand is from `empty`, in the array's shape."""
        host = converted(host_array(array, what), operand.dtype, what)
        call("copy", self._context, operand.owner, c_void_p(host.ctypes.data), c_int64(host.nbytes))

    def copy_like(self, array: Array, what: str, model: Operand) -> Operand:
        """A copy in the model's shape."""
        return self.take(_reshaped(host_array(array, what), what, model.shape), what, model.dtype)

    def give(self, operand: Operand, count: int | None = None) -> Array:
        host = np.empty(operand.shape if count is None else count, operand.dtype)
        call("copy", self._context, c_void_p(host.ctypes.data), operand.owner, c_int64(host.nbytes))
        return host


_Allocator: TypeAlias = Callable[[], tuple[Array, int]]


class DeviceArrays(ABC):
    """Uses CuPy's or PyTorch's arrays where they lie, on that library's current stream."""

    _library: str

    def __init__(self, device: Device) -> None:
        self.device = device
        self._number = device.number
        self._module = sys.modules[self._library]
        if self._library not in device.checked_libraries:
            self._check_library(device)
        self.select_stream()

    @staticmethod
    @abstractmethod
    def number_of(array: Array) -> int:
        """Of its device."""

    @staticmethod
    @abstractmethod
    def locate(array: Array) -> tuple[int, Hashable]: ...

    @abstractmethod
    def on_device(self) -> Any:
        """A context in which the library's current device is ours."""

    @abstractmethod
    def select_stream(self) -> None: ...

    @abstractmethod
    def allocator(self, shape: tuple[int, ...], dtype: str) -> _Allocator:
        """Each call of it gives a new array in C order, and its address."""

    @abstractmethod
    def _view(self, array: Array, what: str) -> Operand: ...

    def _check_library(self, device: Device) -> None:
        """A stream or an address of another runtime would crash the process."""
        require_one_runtime(LIBRARY_PATH)
        with self.on_device():
            platform = _dlpack.platform_of(self.empty((1,), "float32").owner)
        if platform != device.platform:
            raise TypeError(
                f"the arrays of {self._library} are for the platform {platform}, but rocspx was "
                f"built for {device.platform}; use NumPy arrays, or install rocspx again with "
                f"ROCSPX_PLATFORM={platform}"
            )
        device.checked_libraries.add(self._library)

    def empty(self, shape: tuple[int, ...], dtype: str) -> Operand:
        array, address = self.allocator(shape, dtype)()
        return Operand(_dense(address, dtype, shape), shape, array)

    def take(self, array: Array, what: str, dtype: str = "") -> Operand:
        """Never converts: the C library names a wrong type."""
        if library_of(array) != self._library:
            raise TypeError(
                f"{what} is a {type(array).__name__}, but another operand is a device array of "
                f"{self._library}; use one kind"
            )
        if (number := self.number_of(array)) != self._number:
            raise ValueError(f"{what} is on device {number}, but the matrix on {self._number}")
        operand = self._view(array, what)
        _check_axes(operand.shape, what)
        if operand.view.row_stride > 0 and operand.view.col_stride > 0:
            return operand
        # The C library takes no array that is broadcast or reversed.
        copy = self.empty(operand.shape, operand.dtype)
        self.overwrite(copy, array, what)
        return copy

    def overwrite(self, operand: Operand, array: Array, what: str) -> None:
        with self.on_device():
            operand.owner[...] = _reshaped(array, what, operand.shape)

    def copy_like(self, array: Array, what: str, model: Operand) -> Operand:
        """A copy in the model's shape."""
        source = self.take(array, what)
        operand = self.empty(model.shape, source.dtype)
        self.overwrite(operand, source.owner, what)
        return operand

    def give(self, operand: Operand, count: int | None = None) -> Array:
        return operand.owner if count is None else operand.owner[:count]


class _CupyArrays(DeviceArrays):
    _library = "cupy"

    @staticmethod
    def number_of(array: Array) -> int:
        return int(array.__dlpack_device__()[1])

    @staticmethod
    def locate(array: Array) -> tuple[int, Hashable]:
        address, number, strides = _dlpack.locate(array)
        return address, (number, array.dtype, array.shape, strides)

    def on_device(self) -> Any:
        return self._module.cuda.Device(self._number)

    def select_stream(self) -> None:
        with self.on_device():
            stream = self._module.cuda.get_current_stream()
        self.device.use_stream(stream.ptr, stream)

    def allocator(self, shape: tuple[int, ...], dtype: str) -> _Allocator:
        guard, empty = self.on_device(), self._module.empty

        def allocate() -> tuple[Array, int]:
            with guard:
                array = empty(shape, dtype)
            return array, _dlpack.address_of(array)

        return allocate

    def _view(self, array: Array, what: str) -> Operand:
        address, _, strides = _dlpack.locate(array)
        return Operand(_dense(address, dtype_name(array), array.shape, strides), array.shape, array)


class _TorchArrays(DeviceArrays):
    """PyTorch's DLPack export, device guard and Stream each cost microseconds, so a product does
    without them."""

    _library = "torch"

    @staticmethod
    def number_of(array: Array) -> int:
        return int(array.get_device())

    @staticmethod
    def locate(array: Array) -> tuple[int, Hashable]:
        is_plain = not (array.requires_grad or array.is_conj() or array.is_neg())
        layout = array.get_device(), array.dtype, array.shape, array.stride(), is_plain
        return array.data_ptr(), layout

    def on_device(self) -> Any:
        return self._module.cuda.device(self._number)

    def select_stream(self) -> None:
        """The code that torch.compile generates asks in this way. PyTorch destroys no stream."""
        self.device.use_stream(self._module._C._cuda_getCurrentRawStream(self._number), None)

    def allocator(self, shape: tuple[int, ...], dtype: str) -> _Allocator:
        torch = self._module
        kind, device = getattr(torch, dtype), torch.device("cuda", self._number)

        def allocate() -> tuple[Array, int]:
            tensor = torch.empty(size=shape, dtype=kind, device=device)
            return tensor, tensor.data_ptr()

        return allocate

    def _view(self, array: Array, what: str) -> Operand:
        if array.requires_grad:
            raise ValueError(
                f"{what} requires a gradient, which this call cannot give; detach() it"
            )
        if array.is_conj() or array.is_neg():
            array = array.resolve_conj().resolve_neg()
        shape = tuple(array.shape)
        view = _dense(array.data_ptr(), dtype_name(array), shape, array.stride())
        return Operand(view, shape, array)


_DEVICE_ARRAYS: dict[str, type[DeviceArrays]] = {"cupy": _CupyArrays, "torch": _TorchArrays}

Arrays: TypeAlias = HostArrays | DeviceArrays


def arrays_of(library: str, device: Device) -> Arrays:
    return HostArrays(device) if library == "numpy" else _DEVICE_ARRAYS[library](device)


def take_contiguous(arrays: Arrays, array: Array, what: str, dtype: str = "") -> Operand:
    """For what the C library takes as a bare pointer."""
    operand = arrays.take(array, what, dtype)
    if len(operand.shape) != 1 or operand.view.row_stride != 1:
        raise ValueError(f"{what} is not a vector with no gaps between its elements")
    return operand
