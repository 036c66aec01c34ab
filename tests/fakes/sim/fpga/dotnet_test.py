#!/usr/bin/python3
"""A host in C#, which reaches OpenCL through P/Invoke, with an HLS kernel on xilinx-u250."""

import json
import sys
import unittest

sys.path.insert(0, "tests/support")
from clrig_command import CLRIG, SCRATCH, execute  # noqa: E402

HOST = SCRATCH / "DotnetHost.exe"
LEAKS = SCRATCH / "leaks.supp"
KERNEL = """extern "C" void square_cells(int* cells) {
  for (int i = 1; i <= cells[0] + BEYOND; ++i)
    cells[i] = i * cells[i % 5];
}
"""
SQUARES = "4 1 4 9 16\n"


def succeed(*command):
    result = execute(*command)
    assert result.returncode == 0, result


class Dotnet(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        succeed("mcs", f"-out:{HOST}", "tests/fakes/sim/fpga/DotnetHost.cs")
        LEAKS.write_text("version 1\nleak *\n")
        source = SCRATCH / "cells.cpp"
        source.write_text(KERNEL)
        config = SCRATCH / "link.cfg"
        config.write_text("[connectivity]\nsp=square_cells_1.cells:DDR[0]\n")
        for name, beyond in ("right", 0), ("overrun", 1):
            succeed(CLRIG, "compile", f"-DBEYOND={beyond}", "--config", config,
                    "-o", SCRATCH / name, source)

    def check(self, *options, binary="right", words=(), suppressions=LEAKS):
        report = SCRATCH / "report.json"
        result = execute(CLRIG, *options, "--device", "xilinx-u250", "--report", report,
                         *(("--suppressions", suppressions) if suppressions else ()), "--",
                         "mono", HOST, SCRATCH / binary, *words)
        return result, json.loads(report.read_text())["findings"]

    def test_hastlayers_calls_give_the_result_and_only_its_leaks(self):
        for words in (), ("bank",):
            result, findings = self.check("run", words=words, suppressions=None)
            self.assertEqual(result.stdout, SQUARES, result.stderr)
            self.assertEqual({finding["rule"] for finding in findings}, {"leak"})

    def test_it_does_not_depend_on_the_schedule(self):
        result, _ = self.check("explore")
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_one_context_may_have_several_cards(self):
        result, _ = self.check("run", "--device-count", "2")
        self.assertEqual((result.returncode, result.stdout), (0, SQUARES * 2), result.stderr)

    def test_a_missing_migration_to_the_host_shows(self):
        result, _ = self.check("explore", words=("no-copy-back",))
        self.assertEqual(result.returncode, 1, result.stderr)

    def test_a_kernels_overrun_is_named_at_its_line(self):
        result, findings = self.check("run", binary="overrun")
        [overrun] = [each for each in findings if each["rule"] == "kernel-out-of-bounds"]
        self.assertEqual((result.returncode, overrun["sites"][0]["line"]), (1, 3))


if __name__ == "__main__":
    unittest.main()
