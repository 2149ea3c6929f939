"""rocspx-bench -f vxm, the searches, pagerank, components and triangles."""

import math

from bench_case import BenchCase, run


class Graphs(BenchCase):
    def edges(self, text):
        path = self.folder / "edges.txt"
        path.write_text(text)
        return str(path)

    def written(self, *arguments):
        path = self.folder / "out.mtx"
        self.lines(*arguments, "--out", str(path))
        return [float(line) for line in path.read_text().splitlines()[2:]]

    def test_each_function_agrees_with_its_peer(self):
        graphs = ["-r", "s", "--gen", "rmat:7", "--gen", "road:9"]
        for function in (["bfs"], ["sssp"], ["vxm"], ["vxm", "--frontier", "0.3"]):
            for line in self.lines("-f", *function, *graphs):
                self.assertEqual(line["function"], function[0])
                self.assertIn("plain", line["peers"])

    def test_levels_and_distances_are_written(self):
        graph = ["--edges", self.edges("# a\n0 1 0.5\n1 2 0\n0 2 4\n3 0 1\n"), "--source", "0"]
        self.assertEqual(self.written("-f", "bfs", *graph), [0, 1, 1, -1])
        self.assertEqual(self.written("-f", "sssp", *graph), [0, 0.5, 0.5, math.inf])
        self.assertEqual(self.written("-f", "sssp", *graph, "--symmetrize"), [0, 0.5, 0.5, 1])

    def test_analytics_are_verified_and_written(self):
        graph = ["--edges", self.edges("0 1\n1 2\n2 0\n0 2\n4 4\n")]
        self.assertEqual(self.written("-f", "components", *graph), [0, 0, 0, 3, 4])
        self.assertEqual(self.written("-f", "triangles", *graph), [1, 1, 1, 0, 0])
        ranks = self.written("-f", "pagerank", *graph)
        self.assertAlmostEqual(sum(ranks), 1)
        self.assertAlmostEqual(ranks[3], 0.15 / (5 - 0.85))
        for function, count in (
            ("pagerank", "iterations"),
            ("components",) * 2,
            ("triangles",) * 2,
        ):
            self.assertGreater(
                self.lines("-f", function, "-r", "s", "--gen", "rmat:7")[0][count], 1
            )

    def test_names_come_back_with_the_results(self):
        path = self.edges('cy,bob,2\nbob,"a ""b""",0.5\n123456789012345678,di,1\n')
        out = self.folder / "out.tsv"
        named = ["--edges", path, "--renumber", "--out", str(out)]
        self.lines("-f", "sssp", "--source", "cy", *named)
        self.assertIn('\n"a ""b"""\t2.5\nbob\t2\ncy\t0\ndi\tinf\n', out.read_text())
        self.lines("-f", "components", *named)
        self.assertIn("\ndi\t123456789012345678\n", out.read_text())
        self.assert_refused("no vertex of that name", "-f", "bfs", "--source", "0", *named)
        self.assert_refused("--renumber", "-f", "bfs", "--edges", path)
        self.assertIn("--renumber", run("-f", "info", "--edges", self.edges("0 50000\n")).stderr)

    def test_parallel_edges_stay_apart_in_graphs_and_add_in_products(self):
        matrix = self.folder / "parallel.mtx"
        matrix.write_text("%%MatrixMarket matrix coordinate real general\n2 2 2\n1 2 5\n1 2 3\n")
        ones = self.folder / "ones.mtx"
        ones.write_text("%%MatrixMarket matrix array real general\n2 1\n1\n1\n")
        for source in (["--mtx", str(matrix)], ["--edges", self.edges("0 1 5\n0 1 3\n")]):
            self.assertEqual(self.written("-f", "sssp", "--source", "0", *source), [0, 3])
            self.assertEqual(self.written("--x", str(ones), *source), [8, 0])
            for function in ("bfs", "vxm"):
                self.assertEqual(self.lines("-f", function, *source)[0]["nnz"], 2)
        self.assertEqual(self.lines("-f", "info", str(matrix))[0]["nnz"], 1)

    def test_columns_can_be_named(self):
        path = self.edges("trip,pickup,dropoff,fare\n7,0,1,0.5\n8,1,2,4\n")
        paths = ["-f", "sssp", "--source", "0", "--edges", path]
        self.assert_refused("--columns FROM,TO[,WEIGHT]", *paths)
        self.assertEqual(self.written(*paths, "--columns", "pickup,dropoff,fare"), [0, 0.5, 4.5])
        self.assertEqual(self.written(*paths, "--columns=2,3"), [0, 1, 2])
        self.assertEqual(self.written(*paths, "-f", "bfs", "--columns", "2, 3, fare"), [0, 1, 2])
        for value in ("2", "2,,3", "2,3,", "1,2,3,4"):
            self.assert_refused(f"--columns is '{value}'", *paths, "--columns", value)
        self.assert_refused("--pattern reads no weight", *paths, "--columns", "2,3,4", "--pattern")
        self.assert_refused("only for --edges", "--gen", "road:4", "--columns", "1,2")

    def test_a_file_of_the_other_kind_names_its_flag(self):
        self.assert_refused("--edges FILE", "-f", "bfs", self.edges("# a graph\n0 1\n"))
        matrix = self.edges("%%MatrixMarket matrix coordinate pattern general\n1 1 0\n")
        self.assert_refused("--mtx FILE", "--edges", matrix)

    def test_bad_input_is_named(self):
        negative = self.edges("0 1 -1\n")
        self.assert_refused("negative", "-f", "sssp", "--edges", negative)
        self.assert_refused("source is 2", "-f", "bfs", "--edges", negative, "--source", "2")
        self.assert_refused("source is 2", "-f", "vxm", "--edges", negative, "--source", "2")
        self.assert_refused("--frontier is '2'", "-f", "vxm", "--frontier", "2")
        self.assert_refused("only for --edges", "--gen", "road:4", "--symmetrize")
