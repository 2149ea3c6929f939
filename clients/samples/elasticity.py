"""Bends a clamped beam under its own weight: scikit-fem assembles, and rocspx solves by multigrid.

Usage: elasticity.py [CELLS], the count across the beam.
"""

import sys

import numpy as np
import rocspx
import skfem
from numpy.typing import NDArray
from skfem.models.elasticity import lame_parameters, linear_elasticity

LENGTH = 4


def rigid_motions(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """Three shifts and three turns as columns, with a row for each component of each point."""
    shifts = [np.broadcast_to(axis, points.shape) for axis in np.eye(3)]
    turns = [np.cross(axis, points) for axis in np.eye(3)]
    return np.column_stack([motion.ravel() for motion in shifts + turns])


def main(cells: int) -> None:
    across = np.linspace(0, 1, cells + 1)
    mesh = skfem.MeshHex.init_tensor(np.linspace(0, LENGTH, LENGTH * cells + 1), across, across)
    basis = skfem.Basis(mesh, skfem.ElementVector(skfem.ElementHex1()), intorder=2)
    stiffness = linear_elasticity(*lame_parameters(1e4, 0.3)).assemble(basis)
    weight = skfem.LinearForm(lambda v, _: -v[2]).assemble(basis)
    clamped = basis.get_dofs(lambda x: x[0] == 0)
    a, b, _, free = skfem.condense(stiffness, weight, D=clamped)

    matrix = rocspx.Matrix(a)
    cycle = rocspx.amg(matrix, near_null=rigid_motions(mesh.p.T)[free], block_size=3)
    for level in cycle.levels:
        print(f"{level.rows:9} rows {level.nnz:11} entries {level.nbytes:12} bytes")
    x, iterations, residual = rocspx.solve(matrix, b, method="cg", preconditioner=cycle)
    print(
        f"{iterations} iterations, residual {residual:.1e}; the tip sinks by {-x[2::3].min():.4f}"
    )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 12)
