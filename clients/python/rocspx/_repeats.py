"""Products whose vectors differ from an earlier one's only in their address, as in a loop.

Checking the vectors and choosing a plan take longer than a small product, so the outcome is kept.
"""

from ._arrays import DeviceArrays, Operand, locate
from ._host import Array
from ._library import Handle
from ._operator import multiply
from ._storage import Storage

_MOST_LAYOUTS = 64  # a block solver may try every count of vectors


def repeat(storage: Storage, operation: str, vectors: Array) -> Array | None:
    """The product, or None if none with such vectors has been kept."""
    address, layout = locate(vectors)
    product = storage.repeats.get((operation, layout))
    return product(address) if product else None


def keep(
    storage: Storage, operation: str, arrays: DeviceArrays, plan: Handle, x: Operand, y: Operand
) -> None:
    """After a product that succeeded. It keeps neither array alive."""
    source, target = Operand(x.view, x.shape, None), Operand(y.view, y.shape, None)
    allocate = arrays.allocator(y.shape, y.dtype)

    def product(address: int) -> Array:
        arrays.select_stream()
        source.view.data = address
        result, target.view.data = allocate()
        multiply(plan, source, target)
        return result

    if len(storage.repeats) >= _MOST_LAYOUTS:
        storage.repeats.clear()
    storage.repeats[operation, locate(x.owner)[1]] = product
