"""Peers that the bench does not link. docs/performance.md says how they were measured."""

from typing import NamedTuple

from .cases import Case, matrix


class Solve(NamedTuple):
    total_us: float
    iterations: int


HYPRE = {
    "poisson": Solve(56_400, 14),
    "poisson:256": Solve(352_000, 16),
    "aniso": Solve(53_400, 12),
    "G2_circuit": Solve(21_500, 17),
    "apache1": Solve(17_100, 14),
}

# By the samples and whether it is the adjoint; then by the count of vectors.
CUFINUFFT_US = {
    ("nufft2d", False): {1: 63, 8: 487},
    ("nufft2d", True): {1: 358, 8: 2_831},
    ("nufft3d", False): {1: 209, 8: 1_650},
    ("nufft3d", True): {1: 708, 8: 5_627},
    ("nufft3d_large", False): {1: 3_737, 8: 29_960},
    ("nufft3d_large", True): {1: 8_529, 8: 68_259},
}

# The searches start from the vertex with the most edges. For PageRank it is one iteration.
GUNROCK_US = {
    "bfs": {"cnr-2000": 2_213, "com-DBLP": 876},
    "sssp": {"cnr-2000": 2_963, "com-DBLP": 1_105},
    "pagerank": {"cnr-2000": 199, "com-DBLP": 111},
}


def hypre_ratio(case: Case) -> float:
    return HYPRE[matrix(case)].total_us / float(case["total_us"])


def cufinufft_us(case: Case) -> float:
    return CUFINUFFT_US[case["matrix"], case["op"] != "N"][case["vectors"]]


def cufinufft_ratio(case: Case) -> float:
    return cufinufft_us(case) / float(case["time_us"])
