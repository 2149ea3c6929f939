"""Matrices whose values follow those of another, as a preconditioner's do."""

from collections.abc import Callable
from weakref import WeakKeyDictionary, WeakSet

from ._csr import Csr
from ._library import Error, Handle

# Neither keeps the other alive, so that dropping a matrix or its source frees the memory.
_followers: "WeakKeyDictionary[Csr, WeakSet[Follower]]" = WeakKeyDictionary()


class Follower(Csr):
    """`compute(follower, source)` gives it new values on the same pattern."""

    # Why it has no values: the message and the status. An Error would keep its frames alive.
    failure: tuple[str, str] | None = None

    def __init__(self, handle: Handle, source: Csr, compute: Callable[[Csr, Csr], None]) -> None:
        super().__init__(handle, source.device)
        self._compute = compute
        # New values come by way of such a source, which the caller may not have kept.
        self._link = source if isinstance(source, Follower) else None
        _followers.setdefault(source, WeakSet()).add(self)

    def follow(self, source: Csr) -> None:
        """Values that do not suit it are no fault of the source, so they raise nothing yet."""
        try:
            require_values(source)
            self._compute(self, source)
            self.failure = None
        except Error as error:
            self.failure = str(error), error.status
            if error.status not in ("ROCSPX_BREAKDOWN", "ROCSPX_NOT_FINITE"):
                raise


def failure_of(csr: Csr) -> tuple[str, str] | None:
    return csr.failure if isinstance(csr, Follower) else None


def require_values(csr: Csr) -> None:
    if failure := failure_of(csr):
        raise Error(*failure)


def followers_of(source: Csr) -> list[Follower]:
    return list(_followers.get(source, ()))
