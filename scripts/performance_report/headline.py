"""The README's table."""

from collections.abc import Iterable

from .cases import Case, Run, ratio
from .markdown import mean_and_worst, table
from .separate_runs import cufinufft_ratio, hypre_ratio

BEST, CSR = "cuSPARSE's fastest format", "cuSPARSE's fastest CSR"
MIXED, RANDOM = "real and generated", "generated, random values"

Row = tuple[str, str, str, Iterable[float]]


def ratios(cases: list[Case], peer: str | None = None) -> list[float]:
    return [ratio(case, peer) for case in cases]


def products(run: Run) -> list[Row]:
    tiled, own = "real, tiled", "real, at their own size"
    adjoint, gridding = run.adjoint("packed"), "generated gridding"
    return [
        ("Product, compressed", tiled, BEST, ratios(run.real("compressed"))),
        ("Product, packed", tiled, BEST, ratios(run.real("packed"))),
        ("Product, in place", tiled, CSR, ratios(run.real("inplace"))),
        ("Product, compressed", own, BEST, ratios(run.real("compressed", tiled=False))),
        ("Product, compressed", "generated grid equations", BEST, ratios(run.equations())),
        ("Product, packed", RANDOM, BEST, ratios(run.packed())),
        ("Product, in place", RANDOM, CSR, ratios(run.in_place())),
        ("Complex adjoint", gridding, "cuSPARSE's adjoint", ratios(adjoint, "cusparse_adjoint")),
        ("The same", gridding, "cuSPARSE on a stored Aᴴ", ratios(adjoint, "cusparse_stored")),
        ("32 vectors, in place", MIXED, "cuSPARSE's SpMM", ratios(run.wide(32))),
        ("Sampled product (SDDMM)", MIXED, "cuSPARSE", ratios(run.select(function="sddmm"))),
    ]


def jobs(run: Run) -> list[Row]:
    solves = map(hypre_ratio, run.multigrid())
    grids = map(cufinufft_ratio, run.select(suite="gridding"))
    # cuSPARSE refuses a product with too many terms. Any other missing peer is a fault of the run.
    squares = [case for case in run.select(function="spgemm") if "peers" in case]
    return [
        ("Time to solution, multigrid", MIXED, "hypre, in a separate run", solves),
        ("A·A", MIXED, "cuSPARSE", ratios(squares)),
        ("Applying ILU(0)", MIXED, "cuSPARSE", ratios(run.select(function="ilu"))),
        ("Gridding, no matrix", "generated, radial", "cuFINUFFT, in a separate run", grids),
        ("Batched least squares", RANDOM, "cuBLAS", ratios(run.select(function="qr"))),
    ]


def headline(run: Run) -> str:
    rows = ([*row[:3], *mean_and_worst(row[3])] for row in (*products(run), *jobs(run)))
    headings = "Work | Matrices | Against | Geometric mean | Worst"
    return f"On an {run.device}:\n\n" + table(headings, rows)
