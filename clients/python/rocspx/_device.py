"""One context for each device, shared by all objects there."""

from ctypes import byref, c_int, c_void_p
from functools import cache

from . import _abi
from ._library import Handle, call, exclusive


class Device:
    def __init__(self, number: int) -> None:
        self.number = number
        self.context = Handle("context_destroy")
        call("context_create", number, None, self.context.address)
        self._stream_owner: object = None

    def use_stream(self, stream: int, owner: object) -> None:
        """The owner is kept, since the next stream is ordered after this one."""
        call("context_set_stream", self.context, c_void_p(stream))
        self._stream_owner = owner


_shared_device = exclusive(cache(Device))


def open_device(number: int) -> Device:
    """A NumPy integer gives the same one as Python's."""
    return _shared_device(_abi.integer(c_int, number, "device").value)


def device_name(device: int = 0) -> str:
    """The name of that GPU, or of the emulator if the package was built with no GPU compiler."""
    info = _abi.ContextInfo()
    call("context_describe", open_device(device).context, byref(info))
    return str(info.device_name.decode())
