#!/usr/bin/python3
"""Several devices in one command."""

import json
import re
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

sys.path.insert(0, "tests/support")
from clrig_command import CLIENT, CLRIG, SCRATCH, Result, Word, execute  # noqa: E402

LARGE_GROUP = Path("tests/tools/cli/large_group").absolute()
CASES_AS_TESTS = Path("tests/tools/golden/cases_as_tests").absolute()
CLINFO = Path("testdata/devices/nvidia-h100.clinfo.txt").read_text()

CASE = """source = "k.cl"
[buffers]
x = { type = "int", count = 512 }
[[steps]]
kernel = "k"
global = [512]
local = [512]
args = { x = "x" }
[expect]
x = { fill = 1 }
"""


class Devices(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp(dir=SCRATCH))

    def clrig(self, status: int, verb: str, devices: str, *words: Word, **options: Any) -> Result:
        result = execute(CLRIG, verb, "--device", devices, *words, cwd=self.folder, **options)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result

    def findings(self) -> list[Any]:
        return list(json.loads((self.folder / "report.json").read_text())["findings"])

    def write_case(self) -> None:
        (self.folder / "k.cl").write_text("kernel void k(global int* x) {x[get_global_id(0)] = 1;}")
        (self.folder / "k.golden.toml").write_text(CASE)

    def test_each_verb_says_where_a_finding_appears(self) -> None:
        for verb in ("run", "explore", "sweep"):
            result = self.clrig(1, verb, "strict,nvidia-h100,opencl-1.2", "--report", "report.json",
                                "--timeline", "run.html", LARGE_GROUP)
            self.assertEqual([finding["devices"] for finding in self.findings()
                              if finding["rule"] == "work-group-size"], [["strict", "opencl-1.2"]])
            self.assertEqual(re.findall(r"(?m)^clrig: device ([\w.-]+), ", result.stderr),
                             ["strict", "nvidia-h100", "opencl-1.2"])
            self.assertRegex(result.stderr, r"large_group.c:\d+ appears on strict, opencl-1.2\n")
            self.assertIn("device strict, schedule", (self.folder / "run.html").read_text())

    def test_the_status_is_that_of_the_worst(self) -> None:
        self.assertTrue(self.clrig(0, "run", "strict,cpu", CLIENT, "twice").stderr.endswith(
            "passed on all\n"))
        script = f'{LARGE_GROUP} && exit 7'
        self.assertIn("failed on nvidia-h100, strict",
                      self.clrig(1, "run", "nvidia-h100,strict", "sh", "-c", script).stderr)
        self.clrig(7, "run", "strict,cpu", "sh", "-c", "exit 7")

    def test_an_interruption_ends_them_all(self) -> None:
        result = self.clrig(-15, "run", "strict,cpu", "sh", "-c",
                            "echo ran; (kill $PPID); exec sleep 60")
        self.assertEqual(result.stdout, "ran\n")

    def test_each_run_gets_the_same_input(self) -> None:
        script = f"{CLIENT} twice close >/dev/null; cat"
        (self.folder / "input").write_text("line\n" * 50_000)
        for verb in ("run", "explore"):
            with open(self.folder / "input") as file:
                for source in ({"stdin": file}, {"input": "line\n" * 50_000}):
                    result = self.clrig(0, verb, "strict,cpu", "sh", "-c", script, **source)
                    self.assertEqual(result.stdout.count("line\n"), 100_000)

    def test_a_repeat_line_names_its_device(self) -> None:
        (self.folder / "my gpu.txt").write_text(CLINFO)
        self.clrig(1, "sweep", "my gpu.txt,nvidia-h100", "--report", "report.json", LARGE_GROUP)
        self.assertTrue(self.findings())
        for finding in self.findings():
            self.assertRegex(finding["repeat"], "^--device 'my gpu.txt' --fail ")
            self.assertEqual(finding["devices"], ["my gpu.txt", "nvidia-h100"])

    def test_coverage_is_summed(self) -> None:
        self.clrig(0, "run", "strict,cpu", "--coverage", "both.info", CLIENT, "twice")
        self.clrig(0, "run", "strict", "--coverage", "one.info", CLIENT, "twice")
        texts = [(self.folder / name).read_text() for name in ("both.info", "one.info")]
        both, one = (sum(map(int, re.findall(r"(?m)^DA:\d+,(\d+)", text))) for text in texts)
        self.assertGreater(one, 0)
        self.assertEqual(both, 2 * one)

    def test_a_comma_may_be_part_of_a_name(self) -> None:
        (self.folder / "a,b.txt").write_text(CLINFO.replace("H100 80GB", "H100, 80GB"))
        for devices, groups in (("a,b.txt", [1024]), ("strict,a,b.txt", [256, 1024]),
                                ("a,b.txt#1,strict", [1024, 256]), ("a,b.txt#H100, 80GB", [1024]),
                                ("strict, nvidia-h100,strict", [256, 1024])):
            self.assertEqual(self.clrig(0, "run", devices, CLIENT, "device").stdout,
                             "".join(f"group {group}\n" for group in groups))

    def test_a_bad_list_runs_nothing(self) -> None:
        for devices, cause in (("strict,", "each side"), ("strict,cpo", '"cpo" is neither')):
            result = self.clrig(2, "run", devices, "echo", "ran")
            self.assertEqual(result.stdout, "")
            self.assertIn(cause, result.stderr)

    def test_golden_cases_run_on_each(self) -> None:
        self.write_case()
        result = self.clrig(1, "golden", "strict,nvidia-h100", "--junit", "cases.xml", ".")
        self.assertIn("device strict: 0 passed, 1 failed", result.stdout)
        self.assertIn("device nvidia-h100: 1 passed, 0 failed", result.stdout)
        cases = ElementTree.parse(self.folder / "cases.xml").iter("testcase")
        self.assertEqual([(case.attrib["name"].split(" on ")[1], case.find("failure") is not None)
                          for case in cases], [("strict", True), ("nvidia-h100", False)])
        self.assertIn("--update takes one device",
                      self.clrig(2, "golden", "strict,cpu", "--update", ".").stderr)

    def test_registered_golden_tests_run_on_each(self) -> None:
        self.write_case()
        result = execute(CASES_AS_TESTS, ".", cwd=self.folder,
                         env={"ON_SIMULATOR": "1", "CLRIG_DEVICE": "strict,nvidia-h100"})
        self.assertEqual(result.returncode, 1)
        self.assertIn("device strict: 0 passed, 0 skipped, 1 failed", result.stdout)
        self.assertIn("device nvidia-h100: 1 passed, 0 skipped, 0 failed", result.stdout)


if __name__ == "__main__":
    unittest.main()
