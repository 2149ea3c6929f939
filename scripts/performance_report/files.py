"""The table of the Matrix Market reader."""

from .cases import Case, Run, matrix
from .markdown import millis, table


def reading(run: Run) -> str:
    def row(case: Case) -> list[str]:
        rate = f"{case['nnz'] / case['time_us']:.1f}"
        return [matrix(case), f"{case['nnz']:,}", millis(case["time_us"]), rate]

    headings = "File | Entries | ms | Million entries a second"
    return table(headings, map(row, run.select(function="info")))


TABLES = (reading,)
