"""Runs program.c with the plug-in, and reads what it prints."""

import os
import re
import subprocess
import tempfile
import unittest
from typing import NamedTuple

PRECONDITIONERS = ("amg", "ilu", "ic", "fsai", "spai", "jacobi")


class Solve(NamedTuple):
    reason: str
    iterations: int
    distance: float


class Outcome(NamedTuple):
    text: str
    solves: list[Solve]

    @classmethod
    def of(cls, text):
        found = re.findall(r"^solved: (\w+) (\d+) (\S+)$", text, re.MULTILINE)
        return cls(text, [Solve(r, int(i), float(d.rstrip("."))) for r, i, d in found])

    @property
    def iterations(self):
        return self.solves[-1].iterations


class PetscCase(unittest.TestCase):
    ranks = 1

    def launch(self, cases, *flags):
        launcher = [os.environ["MPIEXEC"], "-n", str(self.ranks)] if self.ranks > 1 else []
        with tempfile.NamedTemporaryFile("w") as file:
            print(*cases, sep="\n", file=file, flush=True)
            program = [os.environ["ROCSPX_PETSC_PROGRAM"], "-cases", file.name, *flags]
            return subprocess.run(
                [*launcher, *program, "-dll_append", os.environ["ROCSPX_PETSC_PLUGIN"]],
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                check=False,
            )

    def run_cases(self, *cases):
        done = self.launch(cases)
        self.assertEqual(done.returncode, 0, done.stdout)
        outcomes = [Outcome.of(text) for text in done.stdout.split("case: ")[1:]]
        self.assertEqual(len(outcomes), len(cases))
        return outcomes

    def solve_cases(self, *cases):
        """Each solve must converge to PETSc's own solution."""
        outcomes = self.run_cases(*cases)
        for outcome in outcomes:
            self.assertTrue(outcome.solves, outcome.text)
            for solve in outcome.solves:
                self.assertRegex(solve.reason, "^CONVERGED_[AR]TOL", outcome.text)
                self.assertLess(solve.distance, 1e-5, outcome.text)
        return outcomes

    def assert_error(self, text, case, *flags):
        done = self.launch([case], *flags)
        self.assertNotEqual(done.returncode, 0, done.stdout)
        self.assertRegex(done.stdout, f"PETSC ERROR: .*{text}")
