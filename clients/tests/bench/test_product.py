"""rocspx-bench from the command line: the product, files and mistakes."""

import os

from bench_case import BenchCase, needs_scipy, run

EYE = "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 1\n2 2 1\n"


class Usage(BenchCase):
    def test_help_has_examples(self):
        done = run("--help")
        self.assertEqual(done.returncode, 0)
        self.assertIn("rocspx-bench --mtx A.mtx", done.stdout)

    def test_no_flags_give_a_verified_table(self):
        done = run()
        self.assertEqual(done.returncode, 0)
        for word in ("GB/s", "floor", "ratio", "verified"):
            self.assertIn(word, done.stdout)
        self.assertEqual("times mean nothing" in done.stdout, self.emulated)

    def test_a_mistake_gives_one_line(self):
        for text, *arguments in [
            ("--frobnicate is not a flag", "--frobnicate", "1"),
            ("lacks its value", "--mtx"),
            ("no function 'gemm'", "-f", "gemm"),
            ("no generator 'torus'", "--gen", "torus"),
            ("size of rmat is '99'", "--gen", "rmat:99"),
            ("no suite 'best'", "--suite", "best"),
            ("cannot take -r", "--suite", "csr", "-r", "s"),
            ("-r is 'q'", "-r", "q"),
            ("--alpha is '1,5'", "--alpha", "1,5"),
            ("imaginary part", "--alpha", "1+2i"),
            ("-i is '0'", "-i", "0"),
            ("device is 4096", "-d", "4096"),
            ("absent.mtx: No such file", "--mtx", "absent.mtx"),
            ("No such file", "--out", str(self.folder / "absent" / "y.mtx")),
            ("32-bit", "--gen", "stencil5:3", "--tile", "100000000", "--indextype", "s"),
        ]:
            self.assert_refused(text, *arguments)

    def test_no_device_names_the_cure(self):
        hidden = {"ROCSPX_EMULATOR_DEVICES": "0", "CUDA_VISIBLE_DEVICES": "-1"}
        self.assert_refused("_DEVICES", environment={**hidden, "HIP_VISIBLE_DEVICES": "-1"})

    def test_a_foreign_device_names_the_cure(self):
        if not self.emulated:
            self.skipTest("only the emulator can play a foreign device")
        self.assert_refused("lanes); rebuild with -D", environment={"ROCSPX_EMULATOR_FOREIGN": "1"})


class Product(BenchCase):
    def test_json_has_its_keys(self):
        (line,) = self.lines("--gen", "stencil5:10", "-r", "c", "--reproducible", "--beta=1-2i")
        expected = {"function": "spmv", "matrix": "stencil5:10", "precision": "c", "rows": 100}
        expected |= {"nnz": 460, "op": "N", "plan": "inplace", "reproducible": True, "vectors": 1}
        self.assertEqual({key: line[key] for key in expected}, expected)
        for key in ("time_us", "floor_us", "setup_us"):
            self.assertGreater(line[key], 0)

    def test_generators_have_their_sizes(self):
        sizes = {"stencil7:4": (64, 352), "stencil27:4": (64, 1000), "fem:3": (81, 3087)}
        sizes |= {"poisson:4": (64, 352), "nufft2d:16": (400, 14400), "nufft3d:8": (64, 4096)}
        names = [*sizes, "mesh:5", "circuit:1", "rmat:6", "uniform:50", "wide:2", "road:9"]
        lines = self.lines(*[word for name in names for word in ("--gen", name)])
        found = {line["matrix"]: (line["rows"], line["nnz"]) for line in lines}
        self.assertEqual(list(found), names)
        self.assertEqual({name: found[name] for name in sizes}, sizes)

    def test_every_kind_of_product_verifies(self):
        for flags, key, value in [
            ("--format ell --transposeA T", "format", "ell"),
            ("--format dia --max-fill 500 --transposeA C", "op", "C"),
            ("--plan packed --algorithm panels", "algorithm", "panels"),
            ("--plan packed --transposeA C --compensated", "compensated", True),
            ("--vectors 9 --order column --real-matrix", "vectors", 9),
        ]:
            (line,) = self.lines("--gen", "nufft2d:8", "-r", "c", *flags.split())
            self.assertEqual(line[key], value)

    def test_conversions_verify_and_stop_at_the_fill_limit(self):
        for function in ("csr2ell", "csr2dia", "transpose"):
            operation = "C" if function == "transpose" else "N"
            self.lines("-f", function, "--gen", "stencil7:5", "-r", "sz", "--transposeA", operation)
        self.assert_refused("past the limit of 5", "-f", "csr2dia", "--gen", "uniform:500")

    def test_dia_passes_an_inf_through_its_zeros(self):
        x = self.folder / "x.mtx"
        x.write_text("%%MatrixMarket matrix array real general\n9 1\n1\n1\n1\ninf\n" + "1\n" * 5)
        self.lines("--gen", "stencil5:3", "--format", "dia", "--x", x)

    def test_tiling_multiplies_the_sizes(self):
        for flags in (["--tile", "3"], ["--tile-to", "100"]):
            (line,) = self.lines("--gen", "stencil5:3", "--indextype", "m", *flags)
            self.assertEqual((line["rows"], line["cols"], line["nnz"]), (27, 27, 99))

    def test_a_file_name_stays_text_in_json(self):
        path = self.folder / os.fsdecode(b'a "b"\\\t\xc3\xa9\xff.mtx')
        path.write_text(EYE)
        self.assertEqual(self.lines("--mtx", path)[0]["matrix"], 'a "b"\\\t\xe9\ufffd.mtx')
        past_unicode = path.rename(self.folder / os.fsdecode(b"\xf4\x90\x80\x80"))
        self.assertEqual(self.lines("--mtx", past_unicode)[0]["matrix"], 4 * "\ufffd")

    def test_a_vector_of_the_wrong_length_is_refused(self):
        (self.folder / "x.mtx").write_text(EYE)
        self.assert_refused("is 2 x 2, but 10000 x 1", "--x", self.folder / "x.mtx")

    def test_another_process_and_order_give_the_same_bits(self):
        for order in "07":
            flags = ["--gen", "circuit:30000", "--reproducible", "--out", self.folder / order]
            self.lines(*flags, environment={"ROCSPX_EMULATOR_ORDER": order})
        self.assertEqual((self.folder / "0").read_bytes(), (self.folder / "7").read_bytes())

    @needs_scipy
    def test_files_agree_with_scipy_both_ways(self):
        import numpy as np
        from scipy import io, sparse

        paths = {name: str(self.folder / f"{name}.mtx") for name in ("a", "x", "y", "out")}
        random = np.random.default_rng(1)
        a = sparse.random(40, 30, 0.2, random_state=1) * (1 - 2j)
        x, y = random.random((30, 1)), random.random((40, 1))
        for name, array in (("a", a), ("x", x), ("y", y)):
            io.mmwrite(paths[name], array, precision=17)

        self.lines("--mtx", paths["a"], "-f", "info", "--out", paths["out"])
        self.assertEqual((io.mmread(paths["out"]) != io.mmread(paths["a"])).nnz, 0)
        files = ["--x", paths["x"], "--y", paths["y"], "--out", paths["out"]]
        self.lines("--mtx", paths["a"], "--alpha", "2i", "--beta", "-3", *files)
        np.testing.assert_allclose(io.mmread(paths["out"]), 2j * (a @ x) - 3 * y, rtol=1e-13)
