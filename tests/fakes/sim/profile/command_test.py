#!/usr/bin/python3
"""Runs `clrig devices` as a user does."""

import subprocess
import unittest
from pathlib import Path

SAMPLES = Path("testdata/devices")


def devices(*arguments: str, piped: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run(["tools/cli/clrig", "devices", *arguments], input=piped, timeout=30,
                          capture_output=True, encoding="utf-8")


class Devices(unittest.TestCase):
    def test_lists_the_built_ins(self) -> None:
        result = devices()
        self.assertEqual(result.returncode, 0)
        self.assertIn("nvidia-h100", result.stdout)

    def test_shows_an_override(self) -> None:
        override = SAMPLES / "small-card.toml"
        self.assertRegex(devices(str(override)).stdout, r"CL_DEVICE_MAX_WORK_GROUP_SIZE +64\n")

    def test_reads_a_pipe_and_prints_its_notes(self) -> None:
        result = devices("/dev/stdin#2", piped=(SAMPLES / "pocl.clinfo.txt").read_text())
        self.assertEqual(result.returncode, 0)
        self.assertIn("note: dropped cl_khr_command_buffer", result.stdout)

    def test_bad_input_is_status_2(self) -> None:
        result = devices("h100")
        self.assertEqual((result.returncode, result.stdout), (2, ""))
        self.assertIn('clrig: "h100" is neither a file nor a built-in device', result.stderr)


if __name__ == "__main__":
    unittest.main()
