"""The tables of graph algorithms."""

from .cases import Case, Run, matrix
from .markdown import against, micros, table


def graphs(run: Run) -> str:
    def row(case: Case) -> list[str]:
        start = f" from {case['frontier']:,}" if case["function"] == "vxm" else ""
        return [case["function"] + start, matrix(case), *against(case)]

    cases = [case for name in ("bfs", "sssp", "vxm") for case in run.select(function=name)]
    return table("Call | Graph | µs | `plain` | Ratio", map(row, cases))


def analytics(run: Run) -> str:
    times = {
        (case["function"], case["matrix"]): micros(case["time_us"])
        for function in ("components", "triangles")
        for case in run.select(function=function)
    }
    rows = (
        [matrix(case), times["components", case["matrix"]], times["triangles", case["matrix"]]]
        for case in run.select(function="components")
    )
    return table("Graph | Components, µs | Triangles, µs", rows)


def pagerank(run: Run) -> str:
    rows = (
        [matrix(case), *against(case), str(case["iterations"]), micros(case["first_call_us"])]
        for case in run.select(function="pagerank")
    )
    return table("Graph | µs an iteration | cuSPARSE | Ratio | Iterations | First call, µs", rows)


TABLES = graphs, analytics, pagerank
