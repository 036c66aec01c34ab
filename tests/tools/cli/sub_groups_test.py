#!/usr/bin/python3
"""`clrig explore` varies the size of sub-groups where the profile leaves it open."""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, "tests/support")
from clrig_command import CLRIG, SCRATCH, Result, execute  # noqa: E402

PROGRAM = Path("tests/tools/cli/summed").absolute()
FINDING = '[depends-on-schedule]: the outcome depends on the size of sub-groups in kernel "k"'


def count_with(size: str, one: str = "1") -> str:
    return f"float n = sub_group_reduce_add({one}); if (i % {size} == 0) out[i] = n;"


class SubGroupsTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp(dir=SCRATCH))

    def clrig(self, verb: str, *words: str | Path, device: str | Path = "full") -> Result:
        return execute(CLRIG, verb, "--strict", "--device", device, *words, cwd=self.folder,
                       stdin=subprocess.DEVNULL)

    def test_finds_an_assumed_size_and_repeats_it(self) -> None:
        for size in "32", "64":
            program = ("--", PROGRAM, count_with(size), "128")
            result = self.clrig("explore", *program)
            self.assertIn("error" + FINDING, result.stderr)
            schedule = re.findall(r"repeat: --schedule (\S+)", result.stderr)[0]
            repeated = self.clrig("run", "--schedule", schedule, *program)
            self.assertEqual(repeated.returncode, 1)
            self.assertEqual(repeated.stdout, "sum 256\n" if size == "32" else "sum 64\n")

    def test_other_output_is_an_error_unless_the_program_may_mean_it(self) -> None:
        for body, severity in ((count_with("32"), "error"),
                               ("out[i] = get_sub_group_size();", "warning")):
            self.assertIn(severity + FINDING, self.clrig("explore", "--", PROGRAM, body).stderr)

    def test_the_host_and_the_kernel_see_one_size(self) -> None:
        result = self.clrig("explore", "--", PROGRAM, count_with("SIZE"), "128")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn("sub-group sizes", result.stderr)

    def test_floats_may_be_summed_in_another_order(self) -> None:
        body = count_with("get_max_sub_group_size()", "1.0f / (i + 3)")
        result = self.clrig("explore", "--", PROGRAM, body)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn("are rounded otherwise", result.stderr)

    def test_a_stated_size_stays(self) -> None:
        device = self.folder / "wide.toml"
        device.write_text("base = 'full'\nsub_group_size = 64\n")
        result = self.clrig("explore", "--", PROGRAM, count_with("64"), "128", device=device)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertNotIn("sub-group sizes", result.stderr)

    def test_refuses_other_sizes(self) -> None:
        device = self.folder / "odd.toml"
        device.write_text("base = 'full'\nsub_group_size = 48\n")
        self.assertIn("sub_group_size must be 0, or a power of two up to 128",
                      self.clrig("run", "--", PROGRAM, "", device=device).stderr)
        for amendment in "sub-group-size=48", "sub-group-size", "sub-group-size=8:1":
            result = self.clrig("run", "--schedule", "late," + amendment, "--", PROGRAM, "")
            self.assertIn("sub-group-size=N with a power of two", result.stderr)


if __name__ == "__main__":
    unittest.main()
