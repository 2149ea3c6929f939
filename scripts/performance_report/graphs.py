"""The tables of graph algorithms."""

from .cases import Case, Run, matrix
from .markdown import against, micros, table, times
from .separate_runs import GUNROCK_US


def graphs(run: Run) -> str:
    def row(case: Case) -> list[str]:
        start = f" from {case['frontier']:,}" if case["function"] == "vxm" else ""
        return [case["function"] + start, matrix(case), *against(case)]

    calls = "bfs", "sssp", "vxm"
    cases = [case for name in calls for case in run.select(function=name, source=None)]
    return table("Call | Graph | µs | `plain` | Ratio", map(row, cases))


def gunrock(run: Run) -> str:
    def row(function: str, graph: str, peer_us: float) -> list[str]:
        (case,) = run.select(function=function, matrix=f"{graph}.mtx", sources=None)
        own_us = case["time_us"]
        return [function, graph, micros(own_us), micros(peer_us), times(peer_us / own_us)]

    rows = (row(name, *peer) for name, peers in GUNROCK_US.items() for peer in peers.items())
    return table("Call | Graph | µs | Gunrock | Ratio", rows)


def analytics(run: Run) -> str:
    taken = {
        (case["function"], case["matrix"]): micros(case["time_us"])
        for function in ("components", "triangles")
        for case in run.select(function=function)
    }
    rows = (
        [matrix(case), taken["components", case["matrix"]], taken["triangles", case["matrix"]]]
        for case in run.select(function="components")
    )
    return table("Graph | Components, µs | Triangles, µs", rows)


def pagerank(run: Run) -> str:
    rows = (
        [matrix(case), *against(case), str(case["iterations"]), micros(case["first_call_us"])]
        for case in run.select(function="pagerank")
    )
    return table("Graph | µs an iteration | cuSPARSE | Ratio | Iterations | First call, µs", rows)


TABLES = graphs, analytics, pagerank, gunrock
