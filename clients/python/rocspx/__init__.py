"""Sparse linear algebra on GPUs: products, preconditioners, Krylov solvers and graphs.

Matrices come from SciPy, CuPy or PyTorch. NumPy arrays are copied to the device and back. CuPy and
PyTorch arrays are used where they lie, on their library's current stream.
"""

from importlib.metadata import version

from ._device import device_name
from ._graph import Graph, bfs, bfs_tree, sssp, vxm
from ._library import Error
from ._matrix import Composition, Matrix
from ._solve import Solution, SolveError, SpaiReport, fsai, jacobi, solve, spai

__version__ = version("rocspx")
__all__ = [
    "Composition",
    "Error",
    "Graph",
    "Matrix",
    "Solution",
    "SolveError",
    "SpaiReport",
    "bfs",
    "bfs_tree",
    "device_name",
    "fsai",
    "jacobi",
    "solve",
    "spai",
    "sssp",
    "vxm",
]
