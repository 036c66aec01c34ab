#!/usr/bin/python3
"""A test program's written suppressions, and its annotations under GitHub Actions."""

import os
import re
import subprocess
import unittest
from pathlib import Path

PROGRAM = "tests/fakes/gtest/adopting_specimen"


def run(*flags: str, **variables: str) -> tuple[int, str]:
    done = subprocess.run([PROGRAM, *flags], env=variables, text=True, timeout=120,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    return done.returncode, done.stdout


def commands(*flags: str, **variables: str) -> set[str]:
    return set(re.findall(r"(?m)^::(.*?)::", run(*flags, **variables)[1]))


class Adopting(unittest.TestCase):
    def setUp(self) -> None:
        self.known = Path(os.environ["TEST_TMPDIR"], self.id())
        self.read = f"--clrig_suppressions={self.known}"

    def test_only_new_findings_fail(self) -> None:
        self.assertEqual(run()[0], 1)
        self.assertEqual(run(f"--clrig_write_suppressions={self.known}")[0], 0)
        self.assertEqual(self.known.read_text().count("\nleak  finding:"), 2)
        status, output = run(self.read)
        self.assertEqual((status, "matches no finding" in output), (0, False), output)
        self.assertEqual(run(self.read, NEW_BUG="1")[0], 1)

    def test_other_work_is_left_alone(self) -> None:
        self.known.write_text("int main() {}")
        status, output = run(f"--clrig_write_suppressions={self.known}")
        self.assertEqual((status, self.known.read_text()), (1, "int main() {}"))
        self.assertIn("the file holds something else", output)

    def test_unused_entries_are_named_if_every_test_ran(self) -> None:
        self.known.write_text("leak gone.cc")
        note = f'note: {self.known}:1: "leak gone.cc" matches no finding'
        self.assertIn(note, run(self.read)[1])
        self.assertNotIn(note, run(self.read, "--gtest_filter=Old.Leaks")[1])

    def test_a_failure_is_annotated_unless_it_is_expected(self) -> None:
        lines = Path(PROGRAM + ".cc").read_text().splitlines()
        line = next(number for number, text in enumerate(lines, 1) if "// the leak" in text)
        self.assertEqual(commands(GITHUB_ACTIONS="true"),
                         {f"error file={PROGRAM}.cc,line={line},title=clrig leak"})
        self.assertEqual(commands(), set())
        expected = "--gtest_filter=*AFailure", "--gtest_also_run_disabled_tests"
        status, output = run(*expected, GITHUB_ACTIONS="true")
        self.assertEqual((status, "1 test." in output, "::error" in output), (0, True, False))


if __name__ == "__main__":
    unittest.main()
