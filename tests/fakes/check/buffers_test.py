#!/usr/bin/python3
"""Banks and missing migrations on xilinx-u250, as a user of the command meets them."""

import json
import sys
import unittest
from pathlib import Path

sys.path.insert(0, "tests/support")
from clrig_command import CLRIG, SCRATCH, execute  # noqa: E402

HOST = Path("tests/fakes/check/buffers_host")
KERNEL = """
kernel void next(global int* in, global int* out) {
  for (int i = 0; i < 64; ++i) out[i] = in[i] + 1;
}
"""
RIGHT = "11\n21\n"
INDEX = 1 << 31
TWO_BANKS = ["sp=next_1.in:DDR[1]", "sp=next_1.out:DDR[2]"]


def line_of(comment):
    lines = HOST.with_suffix(".c").read_text().splitlines()
    [number] = [i + 1 for i, line in enumerate(lines) if line.endswith(f"// {comment}")]
    return f"buffers_host.c:{number}"


class Buffers(unittest.TestCase):
    def check(self, connectivity, *words, verb="run"):
        """The command's result, and its findings as "error[rule]"."""
        source, config, binary, report = (
            SCRATCH / name for name in ("next.cl", "link.cfg", "next.xclbin", "report.json"))
        source.write_text(KERNEL)
        config.write_text("\n".join(["[connectivity]", *connectivity, ""]))
        made = execute(CLRIG, "compile", "--config", config, "-o", binary, source)
        self.assertEqual(made.returncode, 0, made.stderr)
        result = execute(CLRIG, verb, "--device", "xilinx-u250", "--report", report,
                         "--", HOST, binary, *words)
        findings = json.loads(report.read_text())["findings"]
        return result, [f"{finding['severity']}[{finding['rule']}]" for finding in findings]

    def assert_clean(self, connectivity, *words, verb="run"):
        result, findings = self.check(connectivity, *words, verb=verb)
        self.assertEqual((result.returncode, result.stdout, findings), (0, RIGHT, []),
                         result.stderr)

    def assert_wrong_bank(self, connectivity, *words, saying):
        result, findings = self.check(connectivity, *words)
        self.assertEqual((result.stdout[-9:], findings), ("error -4\n", ["error[wrong-bank]"]),
                         result.stderr)
        for text in saying:
            self.assertIn(text, result.stderr)

    def test_arguments_give_buffers_their_banks(self):
        self.assert_clean(TWO_BANKS, verb="explore")

    def test_a_bank_is_named_by_its_bit_or_its_index(self):
        self.assert_clean(TWO_BANKS, "in=2", f"out={INDEX | 2}")
        self.assert_clean(["sp=next_1.in:PLRAM[1]"], f"in={INDEX | 5}")

    def test_a_bank_that_the_argument_does_not_reach(self):
        self.assert_wrong_bank(TWO_BANKS, "in=1", saying=[
            "is in DDR[0]", "in next_1 it is connected to DDR[1]", line_of("set the input"),
            "flags of the extension pointer"])
        self.assert_wrong_bank(TWO_BANKS, f"in={INDEX | 40}", saying=["is in bank 40"])

    def test_a_design_with_hbm_counts_its_channels(self):
        hbm = ["sp=next_1.in:HBM[0:3]", "sp=next_1.out:HBM[30]"]
        self.assert_clean(hbm, f"in={INDEX | 3}", f"out={INDEX | 30}")
        self.assert_wrong_bank(hbm, f"in={INDEX | 4}", saying=["HBM[4]", "HBM[0] to HBM[3]"])

    def test_an_argument_that_is_not_connected_takes_any_bank_with_a_warning(self):
        for connectivity, cause in ([], "no sp= line"), (["sp=next_1.in:DRR[0]"], "device lacks"):
            result, findings = self.check(connectivity, "in=8")
            self.assertEqual((result.stdout, findings), (RIGHT, ["warning[not-checked]"]))
            self.assertIn(cause, result.stderr)

    def test_a_buffer_keeps_the_bank_of_its_first_argument(self):
        self.assert_wrong_bank(TWO_BANKS, "swap", saying=["is in DDR[1]", "a buffer of its own"])

    def test_each_buffer_narrows_the_compute_units(self):
        units = ["nk=next:2", "sp=next_1.in:DDR[0]", "sp=next_1.out:DDR[0]",
                 "sp=next_2.in:DDR[1]", "sp=next_2.out:DDR[1]"]
        self.assert_clean(units)
        self.assert_clean(units, "in=1")
        self.assert_wrong_bank(units, "in=1", "out=2", saying=["in next_1 it is connected"])

    def test_a_buffer_that_is_used_early_gets_the_bank_that_all_arguments_share(self):
        self.assert_clean(["sp=next_1.in:DDR[1]", "sp=next_1.out:DDR[1]"], "early")
        self.assert_clean(TWO_BANKS, "early", "in=2")

    def test_a_buffer_that_is_used_early_where_they_share_none(self):
        result, findings = self.check(TWO_BANKS, "early")
        self.assertEqual(sorted(findings), ["error[wrong-bank]", "warning[wrong-bank]"])
        self.assertIn("call clSetKernelArg before any command", result.stderr)

    def test_no_migration_to_the_device(self):
        result, findings = self.check([], "no-send")
        self.assertEqual((result.stdout, findings), ("11\n11\n", ["error[missing-migration]"]))
        self.assertIn(line_of("launch"), result.stderr)

    def test_no_migration_back(self):
        for words, verb, severity in ((["verify"], "run", "error"), ([], "run", "warning"),
                                      (["verify"], "explore", "error"), ([], "explore", "error")):
            with self.subTest(words=words, verb=verb):
                result, findings = self.check([], "no-fetch", *words, verb=verb)
                self.assertEqual(findings, [f"{severity}[missing-migration]"], result.stderr)
                self.assertIn(line_of("launch"), result.stderr)
                self.assertIn("CL_MIGRATE_MEM_OBJECT_HOST", result.stderr)

    def test_a_migration_back_that_comes_too_late(self):
        result, findings = self.check([], "late-fetch", "verify", verb="explore")
        self.assertEqual(findings, ["error[missing-migration]"], result.stderr)
        self.assertIn("buffer 2", result.stderr)
        # A host that passes may mean to look at the previous result.
        result, findings = self.check([], "late-fetch", verb="explore")
        self.assertEqual((result.stdout, findings), ("0\n11\n", []), result.stderr)

    def test_a_host_that_gives_up_at_a_fault_owes_no_migration(self):
        result, findings = self.check(TWO_BANKS, "in=2", "verify", verb="sweep")
        self.assertEqual((result.returncode, findings), (0, []), result.stderr)


if __name__ == "__main__":
    unittest.main()
