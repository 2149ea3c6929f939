"""The lines of a benchmark run."""

import json
from collections.abc import Iterable
from pathlib import Path
from statistics import geometric_mean
from typing import Any

Case = dict[str, Any]

LAUNCH_BOUND = ("small", "medium")
EQUATIONS = ("poisson:256", "hpcg", "diffusion", "diffusion27")


class Run:
    """A case from outside any suite has the suite None."""

    def __init__(self, paths: Iterable[str]) -> None:
        texts = (Path(path).read_text(encoding="utf-8") for path in paths)
        self.cases: list[Case] = [json.loads(line) for text in texts for line in text.splitlines()]
        for case in self.cases:
            if not case["verified"]:
                raise SystemExit(f"{case['function']} of {case['matrix']} is not verified")
        self.device: str = self.cases[0]["device"]

    def select(self, **wanted: object) -> list[Case]:
        cases = [case for case in self.cases if all(case.get(key) == wanted[key] for key in wanted)]
        if not cases:
            raise SystemExit(f"the run has no case with {wanted}")
        return cases

    def in_place(self) -> list[Case]:
        return [case for case in self.select(suite="csr") if case["matrix"] not in LAUNCH_BOUND]

    def packed(self, reproducible: bool = False) -> list[Case]:
        return self.select(suite="packed", reproducible=reproducible)

    def adjoint(self, plan: str, reproducible: bool = False, vectors: int = 1) -> list[Case]:
        return self.select(suite="adjoint", plan=plan, reproducible=reproducible, vectors=vectors)

    def real(self, plan: str, tiled: bool = True) -> list[Case]:
        """Tiled copies count only if they kept the file's values."""
        return self.select(suite=None, plan=plan, tiled=tiled, keep_values=tiled, vectors=1)

    def wide(self, vectors: int, **other: object) -> list[Case]:
        usual = {"function": "spmv", "plan": "inplace", "precision": "s", "order": "row"}
        return self.select(**(usual | other), vectors=vectors)

    def multigrid(self) -> list[Case]:
        return self.select(function="solve", solver="cg", precond="amg")

    def equations(self) -> list[Case]:
        return [case for case in self.select(suite="compressed") if case["matrix"] in EQUATIONS]

    def compressed(self) -> list[Case]:
        return [case for case in self.select(suite="compressed") if case["matrix"] not in EQUATIONS]


def matrix(case: Case) -> str:
    return str(case["matrix"].split(".")[0])


def name(case: Case) -> str:
    return f"{matrix(case)} {case['precision']}"


def peer_us(case: Case, peer: str | None = None) -> float:
    """That peer's time, or the fastest one's."""
    return float(case["peers"][peer] if peer else min(case["peers"].values()))


def ratio(case: Case, peer: str | None = None) -> float:
    return peer_us(case, peer) / float(case["time_us"])


def mean_ratio(cases: list[Case], peer: str | None = None) -> float:
    return geometric_mean(ratio(case, peer) for case in cases)


def floor_share(case: Case) -> float:
    return float(case["floor_us"] / case["time_us"])
