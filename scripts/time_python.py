"""Prints the table of docs/performance.md that gives a product's cost in Python, in microseconds.

It needs a GPU, the rocspx package, PyTorch and CuPy.
"""

import statistics
import timeit
from typing import Any

import cupy
import cupyx.scipy.sparse
import rocspx
import scipy.sparse
import torch
from performance_report.markdown import table

ROWS, ENTRIES_PER_ROW = 1000, 5  # so few that the GPU waits for the host
CALLS, BATCHES = 2000, 9


def microseconds(a: Any, x: Any) -> str:
    def batch() -> None:
        for _ in range(CALLS):
            a @ x
        torch.cuda.synchronize()

    batch()
    return f"{statistics.median(timeit.repeat(batch, number=1, repeat=BATCHES)) / CALLS * 1e6:.1f}"


def main() -> None:
    host = scipy.sparse.random(ROWS, ROWS, ENTRIES_PER_ROW / ROWS, "csr", "float32", 0)
    parts = (torch.as_tensor(part).cuda() for part in (host.indptr, host.indices, host.data))
    of_torch = torch.sparse_csr_tensor(*parts, size=host.shape, check_invariants=True)
    of_cupy = cupyx.scipy.sparse.csr_matrix(host)
    rows = []
    for vectors, shape in (1, (ROWS,)), (32, (ROWS, 32)):
        for name, own, x in (
            ("PyTorch", of_torch, torch.ones(shape, device="cuda")),
            ("CuPy", of_cupy, cupy.ones(shape, "float32")),
        ):
            rows.append(
                [name, str(vectors), microseconds(rocspx.Matrix(own), x), microseconds(own, x)]
            )
    print(table("Arrays | Vectors | rocspx, µs | Their own sparse product, µs", rows))


if __name__ == "__main__":
    main()
