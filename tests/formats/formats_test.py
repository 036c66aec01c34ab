#!/usr/bin/python3
"""Opens the kept sample of each stored format, and a copy that claims a later version."""

import json
import shutil
import sys
import unittest
from pathlib import Path

sys.path.insert(0, "tests/support")
from clrig_command import CLRIG, SCRATCH, execute  # noqa: E402


def fields(value, path=""):
    """The path of each value in a JSON document, with its type."""
    if isinstance(value, dict):
        return {field for key, part in value.items() for field in fields(part, f"{path}.{key}")}
    if isinstance(value, list):
        return {field for part in value for field in fields(part, f"{path}[]")}
    return {(path, type(value).__name__)}


class Version1(unittest.TestCase):
    def setUp(self):
        self.folder = shutil.copytree(Path("testdata/formats/v1"), SCRATCH / self.id())

    def clrig(self, status, *words):
        result = execute(CLRIG, *words, cwd=self.folder)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result.stdout + result.stderr

    def change(self, name, old, new):
        path = self.folder / name
        self.assertIn(old, path.read_bytes())
        path.write_bytes(path.read_bytes().replace(old, new, 1))

    def test_golden_cases(self):
        self.assertIn("9 passed", self.clrig(0, "golden", "cases.golden.toml"))
        self.change("cases.golden.toml", b"version = 1", b"version = 99")
        self.assertIn("only version 1", self.clrig(2, "golden", "cases.golden.toml"))

    def test_profile(self):
        shown = self.clrig(0, "devices", "device.toml")
        for answer in "Small card", "Acme OpenCL", "cl_khr_fp64":
            self.assertIn(answer, shown)
        self.assertNotIn("cl_khr_int64_base_atomics", shown)
        self.change("device.toml", b"version = 1", b"version = 99")
        self.assertIn("must be the number 1", self.clrig(2, "devices", "device.toml"))

    def test_suppressions(self):
        command = "golden", "--suppressions", "known.supp", "race.golden.toml"
        self.assertIn("read-write-race", self.clrig(1, "golden", "race.golden.toml"))
        self.assertIn("1 passed", self.clrig(0, *command))
        self.change("known.supp", b"version 1", b"version 99")
        self.assertIn("version 1 of suppressions", self.clrig(2, *command))

    def test_program_binary(self):
        self.assertIn("1 passed", self.clrig(0, "golden", "binary.golden.toml"))
        self.change("program.bin", b"clrigbin\x01", b"clrigbin\x63")
        self.assertIn("CL_INVALID_BINARY", self.clrig(1, "golden", "binary.golden.toml"))

    def test_stand_in(self):
        for device in "strict", "xilinx-u250":
            self.assertIn("1 passed", self.clrig(0, "golden", "--device", device, "stand_in"))
        self.change("stand_in/kernels.xclbin", b"clrigxcl\x01", b"clrigxcl\x63")
        self.assertIn("stand-in of version 99", self.clrig(1, "golden", "stand_in"))

    def test_a_report_keeps_every_field(self):
        self.clrig(1, "golden", "--report", "new.json", "race.golden.toml")
        kept, new = (json.loads((self.folder / name).read_text())
                     for name in ("report.json", "new.json"))
        self.assertEqual(fields(kept) - fields(new), set())
        self.assertEqual(new["version"], kept["version"])
        for key in "rule", "kind", "severity", "objects":
            self.assertEqual(new["findings"][0][key], kept["findings"][0][key])


class Version2(unittest.TestCase):
    def test_suppressions(self):
        folder = shutil.copytree(Path("testdata/formats/v2"), SCRATCH / self.id())
        execute("gcc", "-g", "overrun.c", "-lOpenCL", cwd=folder, check=True)
        result = execute(CLRIG, "run", "--strict", "--suppressions", "known.supp", "./a.out",
                         cwd=folder)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn("0 findings, 6 suppressed", result.stderr)


if __name__ == "__main__":
    unittest.main()
