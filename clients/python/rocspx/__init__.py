"""Sparse linear algebra on GPUs: products, preconditioners, Krylov solvers and graphs.

Matrices come from SciPy, CuPy or PyTorch. Arrays on the host are copied to the device and back.
Those of CuPy and PyTorch on a GPU are used where they lie, on their library's current stream.
"""

from importlib.metadata import version

from ._algebra import add, diagonal, equilibrate, permute, scale, spgemm
from ._analytics import connected_components, pagerank, triangles
from ._device import device_name
from ._edges import read_edges
from ._graph import Graph, bfs, bfs_tree, sssp, sssp_tree, vxm
from ._library import Error
from ._matrix import Matrix
from ._multigrid import Multigrid, MultigridLevel, amg
from ._nufft import Nufft
from ._operator import Composition, Operator, identity
from ._precondition import SpaiReport, fsai, jacobi, spai
from ._sddmm import sddmm
from ._solve import Solution, SolveError, Solver, solve
from ._storage import PlanInfo
from ._triangular import IncompleteFactors, ic, ilu, triangular

__version__ = version("rocspx")
__all__ = [
    "Composition",
    "Error",
    "Graph",
    "IncompleteFactors",
    "Matrix",
    "Multigrid",
    "MultigridLevel",
    "Nufft",
    "Operator",
    "PlanInfo",
    "Solution",
    "SolveError",
    "Solver",
    "SpaiReport",
    "add",
    "amg",
    "bfs",
    "bfs_tree",
    "connected_components",
    "device_name",
    "diagonal",
    "equilibrate",
    "fsai",
    "ic",
    "identity",
    "ilu",
    "jacobi",
    "pagerank",
    "permute",
    "read_edges",
    "scale",
    "sddmm",
    "solve",
    "spai",
    "spgemm",
    "sssp",
    "sssp_tree",
    "triangles",
    "triangular",
    "vxm",
]
