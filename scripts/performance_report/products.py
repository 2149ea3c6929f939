"""The tables of products."""

import math

from .cases import Case, Run, floor_share, mean_ratio, name, peer_us, ratio
from .markdown import against, micros, table, timed, times
from .separate_runs import cufinufft_ratio, cufinufft_us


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


def gridding(run: Run) -> str:
    def row(case: Case) -> list[str]:
        return [
            case["matrix"],
            "forward" if case["op"] == "N" else "adjoint",
            str(case["vectors"]),
            *map(micros, (case["time_us"], cufinufft_us(case))),
            times(cufinufft_ratio(case)),
            micros(case["setup_us"]),
            f"{case['plan_bytes'] / case['rows']:.0f}",
        ]

    headings = "Samples | Direction | Vectors | µs | cuFINUFFT | Ratio | Plan, µs | Bytes a sample"
    return table(headings, map(row, run.select(suite="gridding")))


TABLES = real, own_size, equations, in_place, packed, formats, adjoint, gridding
