"""Algebraic multigrid."""

import importlib.util
import pickle
import re
import subprocess
import sys
import unittest
from pathlib import Path

import numpy as np
import rocspx
import scipy.sparse

SAMPLE = Path(__file__).resolve().parents[2] / "samples" / "elasticity.py"


def grid(side=16):
    line = scipy.sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], (side, side))
    return scipy.sparse.kronsum(line, line, format="csr")


def truss(length=24, height=6):
    """A plane lattice of bars that is held at one end, and its rigid motions."""
    points = np.array([(x, y) for x in range(length) for y in range(height)], float)
    stiffness = np.zeros((points.size, points.size))
    for one, other in np.argwhere(np.triu(np.abs(points[:, None] - points).max(axis=2) == 1)):
        along = points[one] - points[other]
        unknowns = [2 * one, 2 * one + 1, 2 * other, 2 * other + 1]
        stiffness[np.ix_(unknowns, unknowns)] += np.outer([*along, *-along], [*along, *-along])
    shifts = np.tile(np.eye(2), (len(points), 1))
    motions = np.column_stack([shifts, (points[:, ::-1] * [-1, 1]).ravel()])
    held = 2 * height
    return scipy.sparse.csr_matrix(stiffness[held:, held:]), motions[held:]


class Multigrid(unittest.TestCase):
    def iterations(self, a, cycle):
        b = np.ones(a.shape[0])
        x, iterations, _ = rocspx.solve(a, b, method="cg", preconditioner=cycle)
        self.assertLess(np.linalg.norm(a @ x - b), 1.1e-8 * np.linalg.norm(b))
        return iterations

    def test_it_preconditions_and_reports_its_levels(self):
        a = grid()
        cycle = rocspx.amg(a, stored=np.float32)
        self.assertLessEqual(self.iterations(a, cycle), 13)
        fine, coarse = cycle.levels
        self.assertEqual((fine.rows, fine.nnz, fine.stored), (a.shape[0], a.nnz, "float32"))
        self.assertTrue(coarse.is_inverted)

    def test_rigid_motions_save_iterations(self):
        a, motions = truss()
        with_motions = self.iterations(a, rocspx.amg(a, near_null=motions, block_size=2))
        self.assertLessEqual(with_motions, 18)
        self.assertLess(with_motions, self.iterations(a, rocspx.amg(a, block_size=2)))

    def test_an_update_refreshes_it(self):
        a, b = grid(), np.arange(256.0)
        matrix = rocspx.Matrix(a)
        cycle = rocspx.amg(matrix)
        before = cycle @ b
        matrix.update(2 * a)
        np.testing.assert_allclose(2 * (cycle @ b), before)

    def test_it_pickles_and_takes_complex_vectors(self):
        cycle, b = rocspx.amg(grid(), near_null=[1] * 256, degree=3), np.arange(256.0)
        np.testing.assert_array_equal(pickle.loads(pickle.dumps(cycle)) @ b, cycle @ b)
        np.testing.assert_allclose(cycle @ (1j * b), 1j * (cycle @ b))

    def test_it_names_a_bad_argument(self):
        with self.assertRaisesRegex(rocspx.Error, "near_null has 3 rows"):
            rocspx.amg(grid(), near_null=np.ones((3, 2)))
        with self.assertRaisesRegex(rocspx.Error, "has 2 rows.*give its vectors as columns"):
            rocspx.amg(grid(), near_null=[np.ones(256), np.arange(256)])
        with self.assertRaisesRegex(rocspx.Error, "does not divide"):
            rocspx.amg(grid(), block_size=3)

    @unittest.skipUnless(importlib.util.find_spec("skfem"), "scikit-fem is not installed")
    def test_the_sample_agrees_with_beam_theory(self):
        printed = subprocess.check_output([sys.executable, SAMPLE, "3"], text=True)
        sag = float(re.search(r"sinks by (\S+)", printed)[1])
        self.assertAlmostEqual(sag, 12 * 4**4 / (8 * 1e4), delta=0.004)
