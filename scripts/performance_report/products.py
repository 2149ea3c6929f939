"""Markdown tables. A ratio below 1 is a loss, and is bold."""

import math
from collections.abc import Iterable

from .cases import Case, Run, floor_share, mean_ratio, name, peer_us, ratio


def table(headings: str, rows: Iterable[Iterable[str]]) -> str:
    lines = [headings, " | ".join("---" for _ in headings.split("|")), *map(" | ".join, rows)]
    return "\n".join(f"| {line} |" for line in lines)


def micros(time_us: float) -> str:
    return f"{time_us:,.0f}" if time_us >= 100 else f"{time_us:.1f}"


def times(factor: float) -> str:
    text = f"{factor:.2f}x" if factor < 10 else f"{factor:.0f}x"
    return (f"**{text}**" if round(factor, 2) < 1 else text).replace("x", "\N{MULTIPLICATION SIGN}")


def against(case: Case, peer: str | None = None) -> list[str]:
    return [micros(case["time_us"]), micros(peer_us(case, peer)), times(ratio(case, peer))]


def headline(run: Run) -> str:
    def row(what: str, data: str, against: str, cases: list[Case], peer: str = "") -> list[str]:
        worst = min(ratio(case, peer) for case in cases)
        return [what, data, against, times(mean_ratio(cases, peer)), times(worst)]

    best, csr = "cuSPARSE's fastest format", "cuSPARSE's fastest CSR"
    tiled, own, random = "real, tiled", "real, at their own size", "generated, random values"
    adjoint, gridding = run.adjoint("packed"), "generated gridding"
    rows = [
        row("Product, compressed", tiled, best, run.real("compressed")),
        row("Product, packed", tiled, best, run.real("packed")),
        row("Product, in place", tiled, csr, run.real("inplace")),
        row("Product, compressed", own, best, run.real("compressed", tiled=False)),
        row("Product, packed", own, best, run.real("packed", tiled=False)),
        row("Product, compressed", "generated grid equations", best, run.equations()),
        row("Product, packed", random, best, run.packed()),
        row("Product, packed and reproducible", random, best, run.packed(reproducible=True)),
        row("Product, in place", random, csr, run.in_place()),
        row("Complex adjoint, packed", gridding, "cuSPARSE's adjoint", adjoint, "cusparse_adjoint"),
        row("The same", gridding, "cuSPARSE on a stored Aᴴ", adjoint, "cusparse_stored"),
        row("Batched least squares", random, "cuBLAS", run.select(function="qr")),
        row("Krylov iteration", "generated", "cuSPARSE and cuBLAS", run.select(function="solve")),
    ]
    headings = "Work | Matrices | Against | Geometric mean | Worst"
    return f"On an {run.device}:\n\n" + table(headings, rows)


def in_place(run: Run) -> str:
    def row(case: Case) -> list[str]:
        costs = (
            f"{case['setup_us'] / case['time_us']:.1f}",
            f"{case['plan_bytes'] / case['matrix_bytes']:.1%}",
        )
        return [name(case), *against(case), f"{floor_share(case):.0%}", *costs]

    headings = "Matrix | µs | cuSPARSE | Ratio | Of the floor | Plan, in products | Plan's bytes"
    return table(headings, map(row, run.select(suite="csr")))


def break_even(packed: Case, unpacked: Case) -> str:
    saved = unpacked["time_us"] - packed["time_us"]
    return (
        str(math.ceil((packed["setup_us"] - unpacked["setup_us"]) / saved))
        if saved > 0
        else "never"
    )


def in_products(case: Case, key: str) -> str:
    return f"{case[key] / peer_us(case):.1f}"


def size(case: Case) -> str:
    return f"{case['plan_bytes'] / case['matrix_bytes']:.0%}"


def timed(case: Case) -> str:
    return f"{micros(case['time_us'])} ({times(ratio(case))})"


def packed(run: Run) -> str:
    def row(case: Case, reproducible: Case, compressed: Case, unpacked: Case) -> list[str]:
        costs = (in_products(case, key) for key in ("setup_us", "refresh_us"))
        return [
            name(case),
            case["algorithm"],
            *against(case),
            times(ratio(reproducible)),
            times(ratio(compressed)),
            *costs,
            size(case),
            break_even(case, unpacked),
        ]

    headings = "Matrix | Layout | µs | cuSPARSE | Ratio | Reproducible | Compressed"
    headings += " | Build | Refresh | Bytes | Pays after"
    return table(
        headings,
        map(row, run.packed(), run.packed(reproducible=True), run.compressed(), run.in_place()),
    )


def real_table(run: Run, tiled: bool, with_costs: bool) -> str:
    def row(unpacked: Case, packed: Case, compressed: Case) -> list[str]:
        layouts = f"{packed['algorithm']}, {compressed['algorithm']}"
        costs = [in_products(compressed, "setup_us"), size(compressed)] if with_costs else []
        peers = (micros(peer_us(case)) for case in (unpacked, compressed))
        return [name(packed), *peers, *map(timed, (unpacked, packed, compressed)), layouts, *costs]

    plans = [run.real(plan, tiled) for plan in ("inplace", "packed", "compressed")]
    means = ["Geometric mean", "", "", *(times(mean_ratio(cases)) for cases in plans), ""]
    headings = "Matrix | cuSPARSE CSR | Its best | In place | Packed | Compressed | Layouts"
    if with_costs:
        headings += " | Build | Bytes"
        means += ["", ""]
    return table(headings, [*map(row, *plans), means])


def real(run: Run) -> str:
    return real_table(run, tiled=True, with_costs=True)


def own_size(run: Run) -> str:
    return real_table(run, tiled=False, with_costs=False)


def equations(run: Run) -> str:
    rows = (
        [name(case), *against(case), in_products(case, "setup_us"), size(case)]
        for case in run.equations()
    )
    return table("Matrix | µs | cuSPARSE | Ratio | Build | Bytes", rows)


def formats(run: Run) -> str:
    def row(*cases: Case) -> list[str]:
        return [
            name(cases[0]),
            *(f"{micros(case['time_us'])} ({floor_share(case):.0%})" for case in cases),
        ]

    products = (
        run.select(suite="formats", function="spmv", format=kind) for kind in ("ell", "dia")
    )
    conversions = (run.select(function=function) for function in ("csr2ell", "csr2dia"))
    headings = "Matrix | ELL product | DIA product | Width and CSR→ELL | CSR→DIA"
    return table(headings, map(row, *products, *conversions))


def adjoint(run: Run) -> str:
    def row(case: Case) -> list[str]:
        plan = "in place" if case["plan"] == "inplace" else "packed"
        plan += ", reproducible" if case["reproducible"] else ""
        plan += f", {case['vectors']} vectors" if case["vectors"] > 1 else ""
        return [
            name(case),
            plan,
            *against(case, "cusparse_adjoint"),
            *against(case, "cusparse_stored")[1:],
        ]

    headings = "Matrix | Plan | µs | cuSPARSE's adjoint | Ratio | On a stored Aᴴ | Ratio"
    return table(headings, map(row, run.select(suite="adjoint")))


def graphs(run: Run) -> str:
    def row(case: Case) -> list[str]:
        start = f" from {case['frontier']:,}" if case["function"] == "vxm" else ""
        return [case["function"] + start, case["matrix"], *against(case)]

    cases = sorted(run.select(suite="graphs"), key=lambda case: case["function"])
    return table("Call | Graph | µs | `plain` | Ratio", map(row, cases))


def least_squares(run: Run) -> str:
    rows = (
        [case["matrix"].replace("x", " \N{MULTIPLICATION SIGN} "), *against(case)]
        for case in run.select(function="qr")
    )
    return table("Shape | µs | cuBLAS | Ratio", rows)


def spai(run: Run) -> str:
    def row(case: Case) -> list[str]:
        pattern = f"adaptive, eps {case['eps']}" if "eps" in case else "static"
        return [name(case), pattern, f"{case['time_us'] / 1000:.1f}"]

    return table("Matrix | Pattern | ms", map(row, run.select(function="spai")))


def solve(run: Run) -> str:
    def row(case: Case) -> list[str]:
        method = f"{case['solver']} with {case['precond']}"
        return [name(case), method, str(case["iterations"]), *against(case)]

    headings = "Matrix | Method | Iterations | µs each | `vendor` | Ratio"
    return table(headings, map(row, run.select(function="solve")))


def make_all(run: Run) -> dict[str, str]:
    products = real, own_size, equations, in_place, packed, formats, adjoint
    makers = headline, *products, graphs, least_squares, spai, solve
    return {maker.__name__: maker(run) for maker in makers}
