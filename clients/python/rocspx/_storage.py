"""What a Matrix holds on the device: its source, which is the CSR, and the plans made from it."""

from collections.abc import Callable, Hashable
from contextlib import ExitStack
from ctypes import byref
from dataclasses import asdict
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary, WeakSet

from . import _abi
from ._arrays import Operand
from ._csr import Csr
from ._following import Follower, failure_of, followers_of, require_values
from ._host import Array
from ._library import Handle, call
from ._pickling import Reduced, reduced, restores
from ._placement import Placement
from ._plan_options import PlanOptions

_Key = tuple[str, str, bool]


@restores("PlanInfo")
class PlanInfo(NamedTuple):
    operation: str  # of the matrix as it is stored: "forward", "transpose", "adjoint" or "sddmm"
    vector_dtype: str
    vectors: int  # the count that it was planned for
    algorithm: str
    nbytes: int
    reproducible: bool

    def __reduce__(self) -> Reduced:
        return reduced("PlanInfo", **self._asdict())


class Product(NamedTuple):
    """What a plan is made for."""

    operation: str
    dtype: str
    vectors: int

    @property
    def key(self) -> _Key:
        """The best layout for one vector may not be the best for several."""
        return self.operation, self.dtype, self.vectors > 1


class _Plan(NamedTuple):
    product: Product
    handle: Handle
    # It is a copy of the matrix that the wide kernel can read, so many vectors need no second copy.
    takes_wide: bool = False

    def info(self) -> PlanInfo:
        info = _abi.PlanInfo()
        call("plan_describe", self.handle, byref(info))
        return PlanInfo(*self.product, info.algorithm.decode(), info.bytes, bool(info.reproducible))

    def is_as_good_as(self, other: "_Plan") -> bool:
        """For two plans of one operation and dtype. A count of vectors that matters shows in the
        layout, or in the bytes that its carries take."""
        ours, theirs = self.info(), other.info()
        return (ours.algorithm, ours.nbytes) == (theirs.algorithm, theirs.nbytes)


class PlanCache:
    """The plans of a sum or a product, which hold references to those of its matrices."""

    def __init__(self) -> None:
        self.plans: dict[object, Handle] = {}


class SourceFreedError(ValueError):
    pass


# A Matrix that is made from another shares its source, so new values concern the plans of both.
_readers: "WeakKeyDictionary[Csr, WeakSet[Storage]]" = WeakKeyDictionary()


def pass_on_values(csr: Csr) -> None:
    """Gives new values to the plans and preconditioners that were made from them. One that has
    failed loses its plans, so that each use plans again and raises the failure."""
    with ExitStack() as steps:  # runs them all, from the last to the first, whichever fail
        for follower in followers_of(csr):
            steps.callback(pass_on_values, follower)
            steps.callback(follower.follow, csr)
        for reader in _readers.get(csr, ()):
            if reader.has_source:
                steps.callback(reader._drop_plans if failure_of(csr) else reader._refresh_plans)


class Storage:
    """Shared by a Matrix, its transposes and its shallow copies."""

    def __init__(self, csr: Csr, options: PlanOptions) -> None:
        self.options = options
        self.shape, self.nnz, self.dtype, self.device = csr.shape, csr.nnz, csr.dtype, csr.device
        self.is_borrowed = csr.in_place
        self.tracked, self.dead_end = csr.tracked, csr.dead_end
        self.dependents: WeakSet[PlanCache] = WeakSet()
        # Products that are ready for an address, by operation and layout, until the plans change.
        self.repeats: dict[Hashable, Callable[[int], Array]] = {}
        self._csr: Csr | None = csr
        self._plans: dict[_Key, _Plan] = {}  # one plan may have two keys
        self._sampling_plan: _Plan | None = None
        self._plans_refresh = csr.in_place  # which costs memory, so only if values may change
        self._placement: Placement | None = None  # of the last update's entries
        _readers.setdefault(csr, WeakSet()).add(self)

    def __reduce__(self) -> Reduced:
        return reduced("Storage", csr=self.source("a pickle or a deepcopy"), **asdict(self.options))

    @property
    def has_source(self) -> bool:
        return self._csr is not None

    def source(self, user: str, cure: str = "do that first, or make a new Matrix") -> Csr:
        """With its present values."""
        csr = self.indices(user, cure)
        if self.tracked:
            self.tracked.update()
        require_values(csr)
        return csr

    def indices(self, user: str, cure: str = "do that first, or make a new Matrix") -> Csr:
        """The source, for a user that reads no value."""
        if self._csr is None:
            raise SourceFreedError(
                f"{user} needs the matrix's source, which free_source() gave up; {cure}"
            )
        return self._csr

    def select_stream(self) -> None:
        """Orders later work after that of a library that may be writing the values."""
        if self._csr is not None and self.is_borrowed:
            self._csr.select_stream()

    def _distinct_plans(self) -> list[_Plan]:
        return list(dict.fromkeys(self._plans.values()))

    def describe_plans(self) -> tuple[PlanInfo, ...]:
        return tuple(plan.info() for plan in (*self._distinct_plans(), self._sampling_plan) if plan)

    @property
    def nbytes(self) -> int:
        source = 0 if self._csr is None else self._csr.nbytes
        return source + sum(plan.nbytes for plan in self.describe_plans())

    def has_plan(self, operation: str, dtype: str | None = None) -> bool:
        return any(key[0] == operation and dtype in (None, key[1]) for key in self._plans)

    def _for_other_count(self, product: Product) -> _Plan | None:
        return self._plans.get((product.operation, product.dtype, product.vectors <= 1))

    def _create(self, product: Product, options: PlanOptions, no_refresh: bool) -> _Plan:
        operation, dtype, vectors = product
        name = {"forward": "a", "transpose": "a.T", "adjoint": "a.H"}[operation]
        csr = self.source(
            f"a plan for {name} @ x with vectors of {dtype}",
            f'call {name}.prepare(dtype="{dtype}") before that, where a is the matrix as stored',
        )
        handle, c_options = Handle("plan_destroy"), options.for_c(dtype, vectors, no_refresh)
        code = _abi.OPERATIONS.index(operation)
        call("plan_create", csr.handle, code, byref(c_options), handle.address)
        plan = _Plan(product, handle)
        return plan._replace(takes_wide=options.copies_matrix and plan.info().algorithm != "panels")

    def plan(self, product: Product, vectors: Operand | None = None) -> Handle:
        """Without the vectors, it suits either order of them.

        No plan is replaced by another, since a captured graph may use it.
        """
        if held := self._plans.get(product.key):
            return held.handle
        other = self._for_other_count(product)
        if other and ((vectors and other.takes_wide and vectors.is_wide) or not self.has_source):
            return other.handle
        new = self._create(product, self.options, no_refresh=not self._plans_refresh)
        self.repeats.clear()
        self._plans[product.key] = other if other and other.is_as_good_as(new) else new
        return self._plans[product.key].handle

    def temporary_plan(self, product: Product) -> Handle:
        """For a product or two. It copies the matrix only where the options leave no other way."""
        if held := self._plans.get(product.key) or self._for_other_count(product):
            return held.handle
        options = self.options
        needs_copy = options.stored or (options.reproducible and product.operation != "forward")
        return self._create(product, options if needs_copy else PlanOptions(), True).handle

    def sampling_plan(self) -> Handle:
        """The sampled product needs a plan in place, whose one pattern serves every dtype."""
        if self._sampling_plan is None:
            csr, handle = self.indices("sddmm()"), Handle("plan_destroy")
            call("plan_create", csr.handle, _abi.OPERATIONS.index("forward"), None, handle.address)
            self._sampling_plan = _Plan(Product("sddmm", self.dtype or "float64", 1), handle)
        return self._sampling_plan.handle

    def refresh(self) -> bool:
        """Whether there were values to take."""
        if isinstance(self._csr, Follower) and self._csr.recompute:
            self._csr.take_present_values()
            return True
        if self.is_borrowed:
            self.indices("refresh()", "make a new Matrix from the new values").take_present_values()
            self._refresh_plans()
        return self.is_borrowed

    def _refresh_plans(self) -> None:
        """A failure frees them all, so that none gives old values. Later products plan again."""
        try:
            if not self._plans_refresh:
                self._make_plans_refreshable()
                return
            for plan in self._distinct_plans():
                call("plan_refresh", plan.handle)
            if self._plans and not self.is_borrowed:
                # An update waits anyway, and only a wait shows a fault that the device has found.
                call("context_synchronize", self.device.context)
        except BaseException:
            self._drop_plans()
            raise

    def _make_plans_refreshable(self) -> None:
        products = [plan.product for plan in self._distinct_plans()]
        self._drop_plans()
        self._plans_refresh = True
        for product in products:
            self.plan(product)

    def values_for(self, entries: Any) -> Array:
        """Those of SciPy's CSR or COO, in the order of the source's."""
        if self._placement is None or not self._placement.fits(entries):
            self._placement = Placement(entries, self.indices("update()").pattern().to_scipy())
        return self._placement.assemble(entries.data, self.dtype)

    def update(self, values: Array, edges: Any) -> None:
        csr = self.indices("update()")
        csr.select_stream()
        # The copy would raise an earlier call's fault too, but with the values already changed.
        call("context_synchronize", self.device.context)
        csr.overwrite_values(values)
        csr.edges = edges
        pass_on_values(csr)

    def _clear_dependents(self) -> None:
        """Their plans would keep the old ones alive, and out of the reach of a refresh."""
        for cache in self.dependents:
            cache.plans.clear()

    def free_plans(self) -> None:
        self.indices("making the plans again", "drop the Matrix to free them")
        self._drop_plans()

    def _drop_plans(self) -> None:
        self._clear_dependents()
        self.repeats.clear()
        self._plans.clear()
        self._sampling_plan = None

    def free_source(self, needed: Product) -> None:
        """Makes a plan for that product if its operation has none."""
        if not self.options.copies_matrix:
            raise ValueError(
                "each product of this matrix reads its source; make it with packed=True or "
                "compressed=True"
            )
        if self.tracked:
            raise ValueError(
                "each product of this matrix takes the present values of its tensor; make it from "
                "a detached CSR tensor"
            )
        if self._csr is None:
            return
        self._csr.select_stream()
        plans = self._plans_without_refresh() if self._plans_refresh else dict(self._plans)
        if not self.has_plan(needed.operation):
            plans[needed.key] = self._create(needed, self.options, no_refresh=True)
        if self._plans_refresh:
            self._clear_dependents()
        self.repeats.clear()
        self._plans, self._sampling_plan, self._csr = plans, None, None

    def _plans_without_refresh(self) -> dict[_Key, _Plan]:
        """A plan that takes a refresh refers to the source, so each is made again."""
        remade = {
            plan: self._create(plan.product, self.options, no_refresh=True)
            for plan in self._distinct_plans()
        }
        return {key: remade[plan] for key, plan in self._plans.items()}


@restores("Storage")
def restore_storage(csr: Csr, **options: Any) -> Storage:
    return Storage(csr, PlanOptions(**options))
