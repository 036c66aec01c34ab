#!/usr/bin/python3
"""Runs `clrig devices` as a user does, and holds the manual to what it prints."""

import subprocess
import unittest
from pathlib import Path

SAMPLES = Path("testdata/devices")
MANUAL = Path("docs/profiles.md").read_text()


def devices(*arguments: str, piped: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run(["tools/cli/clrig", "devices", *arguments], input=piped, timeout=30,
                          capture_output=True, encoding="utf-8")


class Devices(unittest.TestCase):
    def test_lists_the_built_ins_as_the_manual_does(self) -> None:
        result = devices()
        self.assertEqual(result.returncode, 0)
        self.assertIn("nvidia-h100", result.stdout)
        self.assertIn(result.stdout.split("\n\n")[0], MANUAL)

    def test_shows_the_override_of_the_manual(self) -> None:
        override = SAMPLES / "small-card.toml"
        self.assertIn(override.read_text(), MANUAL)
        self.assertRegex(devices(str(override)).stdout, r"CL_DEVICE_MAX_WORK_GROUP_SIZE +64\n")

    def test_reads_a_pipe_and_prints_the_notes_of_the_manual(self) -> None:
        result = devices("/dev/stdin#2", piped=(SAMPLES / "pocl.clinfo.txt").read_text())
        self.assertEqual(result.returncode, 0)
        self.assertIn(result.stdout[result.stdout.index("note: "):], MANUAL)

    def test_bad_input_is_status_2(self) -> None:
        result = devices("h100")
        self.assertEqual((result.returncode, result.stdout), (2, ""))
        self.assertIn('clrig: "h100" is neither a file nor a built-in device', result.stderr)


if __name__ == "__main__":
    unittest.main()
