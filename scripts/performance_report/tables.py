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
    def row(what: str, peer_text: str, cases: list[Case], peer: str | None = None) -> list[str]:
        worst = min(ratio(case, peer) for case in cases)
        return [what, peer_text, times(mean_ratio(cases, peer)), times(worst)]

    fastest, adjoint = "cuSPARSE's fastest format", "cusparse_adjoint"
    rows = [
        row("CSR product, in place", "cuSPARSE's fastest CSR", run.in_place()),
        row("Product, packed", fastest, run.packed()),
        row("Product, packed and reproducible", fastest, run.packed(reproducible=True)),
        row("Complex adjoint, packed", "cuSPARSE's adjoint", run.adjoint("packed"), adjoint),
        row("Batched least squares", "cuBLAS", run.select(function="qr")),
        row("Krylov iteration", "cuSPARSE and cuBLAS", run.select(function="solve")),
    ]
    return f"On an {run.device}:\n\n" + table("Work | Against | Geometric mean | Worst", rows)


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


def packed(run: Run) -> str:
    def row(case: Case, reproducible: Case, unpacked: Case) -> list[str]:
        costs = (f"{case[key] / peer_us(case):.1f}" for key in ("setup_us", "refresh_us"))
        size = f"{case['plan_bytes'] / case['matrix_bytes']:.0%}"
        return [
            name(case),
            case["algorithm"],
            *against(case),
            times(ratio(reproducible)),
            *costs,
            size,
            break_even(case, unpacked),
        ]

    headings = "Matrix | Layout | µs | cuSPARSE | Ratio | Reproducible"
    headings += " | Build | Refresh | Bytes | Pays after"
    return table(headings, map(row, run.packed(), run.packed(reproducible=True), run.in_place()))


def real(run: Run) -> str:
    unpacked, packed = run.real("inplace"), run.real("packed")
    rows = [
        [name(first), *against(first), second["algorithm"], *against(second)]
        for first, second in zip(unpacked, packed, strict=True)
    ]
    means = [
        "Geometric mean",
        "",
        "",
        times(mean_ratio(unpacked)),
        "",
        "",
        "",
        times(mean_ratio(packed)),
    ]
    headings = (
        "Matrix | In place | cuSPARSE CSR | Ratio | Layout | Packed | cuSPARSE's best | Ratio"
    )
    return table(headings, [*rows, means])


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
    makers = headline, in_place, packed, real, formats, adjoint, graphs, least_squares, spai, solve
    return {maker.__name__: maker(run) for maker in makers}
