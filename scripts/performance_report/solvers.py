"""The tables of solvers, preconditioners and the algebra that they are built from."""

from .cases import Case, Run, matrix, name
from .markdown import against, micros, millis, table, times
from .separate_runs import HYPRE, hypre_ratio


def time_to_solution(run: Run) -> str:
    def row(case: Case) -> list[str]:
        peer = HYPRE[matrix(case)]
        own = map(millis, (case["total_us"], case["amg_setup_us"], case["refresh_us"]))
        return [
            matrix(case),
            *own,
            str(case["iterations"]),
            millis(peer.total_us),
            str(peer.iterations),
            times(hypre_ratio(case)),
        ]

    headings = "Matrix | ms in all | Set-up | Refresh | Iterations | hypre, ms | Iterations | Ratio"
    return table(headings, map(row, run.multigrid()))


def unsymmetric(run: Run) -> str:
    rows = (
        [case["precond"], str(case["iterations"]), millis(case["total_us"])]
        for case in run.select(function="solve", solver="bicgstab")
    )
    return table("Preconditioner | Iterations | ms in all", rows)


def solve(run: Run) -> str:
    def row(case: Case) -> list[str]:
        method = f"{case['solver']} with {case['precond']}"
        return [name(case), method, str(case["iterations"]), *against(case)]

    headings = "Matrix | Method | Iterations | µs each | `vendor` | Ratio"
    return table(headings, map(row, run.select(suite="solve")))


def spgemm(run: Run) -> str:
    def row(case: Case) -> list[str]:
        timing = against(case) if "peers" in case else [micros(case["time_us"]), "refuses", ""]
        scratch = f"{case['scratch_bytes'] / 1e6:,.1f}"
        return [matrix(case), *timing, micros(case["refresh_us"]), scratch]

    headings = "Matrix | µs | cuSPARSE | Ratio | Refresh | Scratch, MB"
    return table(headings, map(row, run.select(function="spgemm")))


def ilu(run: Run) -> str:
    def row(case: Case) -> list[str]:
        own, peer = case["setup_us"], case["peer_setup_us"]
        set_up = micros(own), micros(peer), times(peer / own)
        return [matrix(case), *against(case), *set_up, micros(case["refresh_us"])]

    headings = "Matrix | Apply, µs | cuSPARSE | Ratio | Set-up | cuSPARSE | Ratio | Refresh"
    return table(headings, map(row, run.select(function="ilu")))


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


TABLES = time_to_solution, unsymmetric, solve, spgemm, ilu, least_squares, spai
