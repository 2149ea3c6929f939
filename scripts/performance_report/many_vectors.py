"""The tables of products with many vectors, and of the sampled product."""

from statistics import geometric_mean

from .cases import Case, Run, matrix, mean_ratio
from .markdown import table, timed, times


def side_by_side(columns: dict[str, list[Case]]) -> str:
    """Each column has the same matrices."""
    rows = [[matrix(cases[0]), *map(timed, cases)] for cases in zip(*columns.values(), strict=True)]
    means = ["Geometric mean", *(times(mean_ratio(cases)) for cases in columns.values())]
    return table(" | ".join(("Matrix", *columns)), [*rows, means])


def many_vectors(run: Run) -> str:
    products = {f"{count} vectors": run.wide(count) for count in (8, 32, 128)}
    sampled = {
        f"SDDMM, {count}": run.select(function="sddmm", vectors=count) for count in (32, 128)
    }
    return side_by_side(products | sampled)


def other_operands(run: Run) -> str:
    return side_by_side(
        {
            "Packed": run.wide(32, plan="packed"),
            "Column-major": run.wide(32, order="column"),
            "`double`": run.wide(32, precision="d"),
        }
    )


def one_more_vector(run: Run) -> str:
    def row(count: int) -> list[str]:
        pairs = zip(run.wide(count), run.wide(count + 1), strict=True)
        growth = {matrix(fewer): more["time_us"] / fewer["time_us"] for fewer, more in pairs}
        worst = max(growth, key=growth.__getitem__)
        return [
            f"{count} to {count + 1}",
            f"{geometric_mean(growth.values()):.2f}",
            f"{growth[worst]:.2f}, {worst}",
            times(mean_ratio(run.wide(count + 1))),
        ]

    headings = "Vectors | Growth in time, mean | Worst | Mean ratio to cuSPARSE"
    return table(headings, map(row, (8, 16, 32, 64, 128)))


TABLES = many_vectors, other_operands, one_more_vector
