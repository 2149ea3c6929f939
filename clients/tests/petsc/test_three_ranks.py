from petsc_case import PRECONDITIONERS, PetscCase

BLOCKS = "-pc_type bjacobi -sub_pc_type rocspx"


class ThreeRanks(PetscCase):
    ranks = 3

    def test_each_serves_block_jacobi_and_additive_schwarz(self):
        cases = [
            f"-steps 2 -pc_type {outer} -sub_pc_type rocspx -sub_pc_rocspx_type {name}"
            for outer in ("bjacobi", "asm")
            for name in PRECONDITIONERS
        ]
        plain, *others = self.solve_cases("-steps 2 -pc_type none -ksp_type cg", *cases)
        for other in others:
            self.assertLess(other.iterations, plain.iterations, other.text)

    def test_by_itself_it_is_block_jacobi(self):
        own, inner, alone = self.solve_cases(
            "-wind 2 -pc_type bjacobi -sub_pc_type ilu",
            f"-wind 2 {BLOCKS} -sub_pc_rocspx_type ilu",
            "-wind 2 -pc_type rocspx -pc_rocspx_type ilu -ksp_view",
        )
        self.assertAlmostEqual(inner.iterations, own.iterations, delta=1)
        self.assertEqual(alone.iterations, inner.iterations)
        self.assertIn("block Jacobi on 3 ranks", alone.text)

    def test_blocks_near_null_vectors_and_refreshes(self):
        case = "-fields 2 -steps 2 -pc_type rocspx -ksp_view -mat_type"
        for outcome in self.solve_cases(*(f"{case} {kind}" for kind in ("aij", "baij", "sbaij"))):
            for line in ("block_size: 2", "near-null vectors: 2", "builds: 1, refreshes: 1"):
                self.assertIn(line, outcome.text)

    def test_a_whole_solve_serves_for_each_block(self):
        self.solve_cases(f"-ksp_type fgmres {BLOCKS} -sub_ksp_type rocspx -sub_ksp_rtol 1e-3")

    def test_a_failure_on_one_rank_reaches_all(self):
        cases = [f"-steps 3 -spoil 1 {pc} -ksp_view" for pc in ("-pc_type rocspx", BLOCKS)]
        alone, inner = self.run_cases(*cases)
        reasons = ["CONVERGED_RTOL", "DIVERGED_PC_FAILED", "CONVERGED_RTOL"]
        self.assertEqual([solve.reason for solve in alone.solves], reasons)
        # PETSc's own block Jacobi may stay failed.
        self.assertEqual([solve.reason for solve in inner.solves[:2]], reasons[:2])
        self.assertRegex(alone.text, "failed: in the block of rank 2, .*row 0")

    def test_a_whole_solve_across_ranks_is_refused(self):
        self.assert_error("runs on one rank, and this KSP has 3", "-ksp_type rocspx")
