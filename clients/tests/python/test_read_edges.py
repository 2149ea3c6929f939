import tempfile
import unittest
from pathlib import Path

import rocspx
from numpy.testing import assert_array_equal


class ReadEdges(unittest.TestCase):
    def read(self, text, **options):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "edges.csv")
            path.write_text(text, encoding="utf-8")
            return rocspx.read_edges(path, **options)

    def test_parallel_edges_stay_apart(self):
        matrix = self.read("0 2 5\n0 2 3\n", dtype="float32")
        self.assertEqual((matrix.shape, matrix.nnz, matrix.dtype), ((3, 3), 2, "float32"))
        assert_array_equal(rocspx.sssp(matrix, 0)[[0, 2]], [0, 3])

    def test_options_reach_the_reader(self):
        text = "trip,pickup,dropoff,fare\n7,0,1,0.5\n"
        matrix = self.read(text, columns=("pickup", 3, "fare"), symmetrize=True)
        assert_array_equal(matrix.toarray(), [[0, 0.5], [0.5, 0]])
        assert_array_equal(self.read("0 1 x\n", weighted=False).toarray(), [[0, 1], [0, 0]])
        with self.assertRaisesRegex(rocspx.Error, r"columns=\(source"):
            self.read(text)

    def test_names_come_back(self):
        matrix, names = self.read("Zoë,Ann\n007,Zoë\n", renumber=True)
        self.assertEqual(list(names[rocspx.bfs(matrix, 2) >= 0]), ["Ann", "Zoë"])
        self.assertEqual(names[0], "007")
        _, names = self.read("123456789012345678 5\n", renumber=True)
        assert_array_equal(names, [5, 123456789012345678])

    def test_the_option_is_named_where_it_would_help(self):
        with self.assertWarnsRegex(UserWarning, "renumber=True"):
            self.read("0 50000\n")
        for text in ("0 123456789012345678\n", "ann bob 1\nbob cy 1\n"):
            with self.assertRaisesRegex(rocspx.Error, "renumber=True"):
                self.read(text)
