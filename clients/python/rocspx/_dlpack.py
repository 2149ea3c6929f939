"""Reading where another library's array lies, through DLPack."""

import ctypes
from typing import Any

# Of DLPack's stream numbers, this one alone means the same for CUDA and for ROCm.
_NO_SYNCHRONIZATION = -1

# The platform whose kernels can read each DLDeviceType: kDLCPU, kDLCUDA, kDLROCM, kDLCUDAManaged.
_PLATFORMS = {1: "emulator", 2: "nvidia", 10: "amd", 13: "nvidia"}

_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class _Tensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_size_t),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("dtype", ctypes.c_uint32),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


def _export(array: Any) -> tuple[object, _Tensor]:
    """The work goes to the array's own stream, so there is nothing to wait for.

    The capsule is left unconsumed, and releases the tensor when it is dropped.
    """
    capsule = array.__dlpack__(stream=_NO_SYNCHRONIZATION)
    return capsule, _Tensor.from_address(_capsule_pointer(capsule, b"dltensor"))


def address_of(array: Any) -> int:
    """Of its first element."""
    _capsule, tensor = _export(array)
    return int(tensor.data + tensor.byte_offset)


def locate(array: Any) -> tuple[int, int, tuple[int, ...] | None]:
    """Its address, its device's number, and its strides in elements or None for C order."""
    _capsule, tensor = _export(array)
    strides = tensor.strides
    address = tensor.data + tensor.byte_offset
    return address, tensor.device_id, tuple(strides[: tensor.ndim]) if strides else None


def platform_of(array: Any) -> str | None:
    _capsule, tensor = _export(array)
    return _PLATFORMS.get(tensor.device_type)
