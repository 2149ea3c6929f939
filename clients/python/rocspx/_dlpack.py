"""Reading where another library's array lies, through DLPack."""

import ctypes
from typing import Any

_NO_SYNCHRONIZATION = -1

_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class _Tensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_void_p),
        ("device", ctypes.c_int32 * 2),
        ("ndim", ctypes.c_int32),
        ("dtype", ctypes.c_uint32),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


def locate(array: Any) -> tuple[int, tuple[int, ...] | None]:
    """The address of the first element, and the strides in elements, or None for C order.

    The work goes to the array's own stream, so there is nothing to wait for. The capsule is left
    unconsumed, and releases the export itself.
    """
    capsule = array.__dlpack__(stream=_NO_SYNCHRONIZATION)
    tensor = _Tensor.from_address(_capsule_pointer(capsule, b"dltensor"))
    strides = tuple(tensor.strides[: tensor.ndim]) if tensor.strides else None
    return (tensor.data or 0) + tensor.byte_offset, strides
