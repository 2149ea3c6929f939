"""-f spgemm and -f add."""

from bench_case import BenchCase, needs_scipy


class Algebra(BenchCase):
    def test_a_square_and_a_sum_have_their_counts(self):
        (square,) = self.lines("-f", "spgemm", "--gen", "stencil5:3", "-r", "c")
        self.assertEqual(square["result_nnz"], 61)
        self.assertGreater(square["scratch_bytes"], 0)
        (double,) = self.lines("-f", "add", "--gen", "stencil5:3", "--indextype", "d")
        self.assertEqual(double["result_nnz"], double["nnz"])

    @needs_scipy
    def test_the_result_with_a_second_file_is_scipys(self):
        import numpy as np
        import scipy.io
        import scipy.sparse

        a, b = (scipy.sparse.random(9, 9, 0.3, random_state=seed) for seed in (1, 2))
        first, second, out = (str(self.folder / f"{name}.mtx") for name in "abc")
        scipy.io.mmwrite(first, a)
        scipy.io.mmwrite(second, b)
        for function, expected in (("spgemm", a @ b), ("add", a + b)):
            self.lines("-f", function, "--mtx", first, "--second", second, "--out", out)
            np.testing.assert_allclose(scipy.io.mmread(out).toarray(), expected.toarray(), 1e-13)

    def test_other_functions_take_no_second_matrix(self):
        self.assert_refused("--second is for -f spgemm or add", "--gen", "rmat:3", "--second", "b")
