#!/usr/bin/python3
"""The link seam's examples run where OpenCL's loader is broken, and never look for it."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

EXAMPLES = Path("examples/link_seam")


def run_without_opencl(program: str) -> subprocess.CompletedProcess[str]:
    """Hides the loader behind an empty file, and has ld.so log each library that it opens."""
    with tempfile.TemporaryDirectory() as folder:
        for name in ("libOpenCL.so", "libOpenCL.so.1"):
            Path(folder, name).touch()
        search_path = ":".join(filter(None, [folder, os.environ.get("LD_LIBRARY_PATH")]))
        environment = {"LD_LIBRARY_PATH": search_path, "LD_DEBUG": "files"}
        return subprocess.run(
            [EXAMPLES / program], env=environment, capture_output=True, text=True, timeout=50
        )


class NoDriverTest(unittest.TestCase):
    def check_needs_no_opencl(self, program: str) -> None:
        result = run_without_opencl(program)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        self.assertRegex(result.stdout, r"\[  PASSED  \] [1-9]")
        self.assertIn("file=libc.so", result.stderr)
        self.assertNotRegex(result.stderr, "libOpenCL|libpocl")
        # Not even from opencl.hpp's defaults, which are released after main.
        self.assertNotIn("clrig: ", result.stderr)

    def test_c_host_needs_no_opencl(self) -> None:
        self.check_needs_no_opencl("c_host_test")

    def test_hpp_host_needs_no_opencl(self) -> None:
        self.check_needs_no_opencl("hpp_host_test")

    def test_the_same_host_does_not_start_when_it_links_the_loader(self) -> None:
        result = run_without_opencl("c_host")
        self.assertEqual(result.returncode, 127)
        self.assertRegex(result.stderr, "error while loading shared libraries: .*libOpenCL")


if __name__ == "__main__":
    unittest.main()
