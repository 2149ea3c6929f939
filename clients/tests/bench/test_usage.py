"""Flags that would mislead, and messages that give a cure."""

from bench_case import BenchCase, run


class Usage(BenchCase):
    def edges(self, text):
        path = self.folder / "edges.txt"
        path.write_text(text)
        return "--edges", str(path)

    def test_a_flag_that_would_be_ignored_is_refused(self):
        self.assert_refused("--rhs is for -f solve, trsv or ilu, not spmv", "--rhs", "b.mtx")
        self.assert_refused("not solve", "--transposeA", "T", "-f", "solve")
        self.assert_refused("--steps needs --eps", "-f", "spai", "--steps", "3")
        self.assert_refused("--precond spai", "-f", "solve", "--eps", "0.3")
        self.assert_refused("--precond spai or fsai", "-f", "solve", "--power", "2")
        self.assert_refused("--solver gmres", "-f", "solve", "--restart", "5")
        self.assert_refused("--format ell or dia", "--max-fill", "9")
        self.assert_refused("not bfs", "-f", "bfs", "--max-fill", "9")
        self.assert_refused("not -f qr", "-f", "qr", "--gen", "5x2:3", "--tile", "4")
        self.assert_refused("cannot take --format dia", "-f", "csr2ell", "--format", "dia")
        self.assert_refused("cannot take --format ell", "-f", "csr2dia", "--format", "ell")
        self.assert_refused("cannot take --transposeA N", "-f", "transpose", "--transposeA", "N")
        self.assert_refused("--plan packed", "--algorithm", "pages")
        self.assert_refused("bogus is unknown", "--algorithm", "bogus", "--plan", "packed")
        self.lines("-f", "bfs", "--transposeA", "N", "--gen", "road:5")

    def test_a_failure_names_the_flag_that_cures_it(self):
        self.assert_refused("--max-fill", "--gen", "uniform:300", "--format", "dia")
        self.assert_refused("add --plan packed", "--transposeA", "T", "--reproducible")
        self.assert_refused("--pattern", *self.edges("0 1 heavy\n"))
        done = run("-f", "solve", "--gen", "poisson:5", "--max-iterations", "1")
        self.assertEqual(done.returncode, 1)
        self.assertIn("--max-iterations raises it", done.stderr)
        self.assertIn("NOT SOLVED", done.stdout)

    def test_a_matrix_that_is_not_finite_is_named_as_the_cause(self):
        for function, weight in (("spai", "nan"), ("solve", "inf")):
            edges = self.edges(f"0 0 1\n1 1 {weight}\n")
            self.assert_refused("NaN or Inf in row 1", "-f", function, *edges)

    def test_an_edge_lists_other_fields_can_be_ignored(self):
        edges = self.edges("0 1 {}\n1 2 {}\n")
        self.assertEqual(self.lines("-f", "bfs", *edges)[0]["nnz"], 2)
        out = self.folder / "distances.mtx"
        self.lines("-f", "sssp", "--pattern", "--source", "0", "--out", str(out), *edges)
        self.assertEqual([float(word) for word in out.read_text().split()[-3:]], [0, 1, 2])

    def test_repeated_edges_add_in_dia(self):
        edges = self.edges("0 1 0.1\n0 1 0.2\n1 2 3\n2 0 1\n")
        self.assertEqual(self.lines("-f", "csr2dia", "-r", "sd", *edges)[0]["format"], "dia")

    def test_vxm_writes_its_row(self):
        out = self.folder / "w.mtx"
        (line,) = self.lines("-f", "vxm", "--gen", "rmat:6", "--frontier", "0.5", "--out", str(out))
        self.assertIn(f"\n1 64 {line['result_entries']}\n", out.read_text())

    def test_a_generator_past_any_memory_is_refused(self):
        self.assert_refused("no room", "--gen", "fem:894")
