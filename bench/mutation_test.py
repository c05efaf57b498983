import unittest
from pathlib import Path

from mutation.mutants import MUTANTS

ROOT = Path(__file__).resolve().parents[1]


class Mutants(unittest.TestCase):
    def test_each_still_has_its_one_place_in_the_code(self):
        for mutant in MUTANTS:
            with self.subTest(mutant.name):
                self.assertEqual((ROOT / mutant.file).read_text().count(mutant.right), 1,
                                 "the code has changed; mend bench/mutation/mutants.toml")

    def test_every_layer_that_computes_has_some(self):
        self.assertLessEqual({"kernels", "learn", "select", "infer", "io", "analyze", "workflow"},
                             {mutant.layer for mutant in MUTANTS})


if __name__ == "__main__":
    unittest.main()
