"""A test that runs `clrig golden` in a folder of its own."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

CLRIG = Path("tools/cli/clrig").absolute()
SCRATCH = os.environ["TEST_TMPDIR"]


class InFolder(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp(dir=SCRATCH))
        self.temporary = Path(tempfile.mkdtemp(dir=SCRATCH))

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        return path

    def names(self) -> list[str]:
        return sorted(path.name for path in self.folder.iterdir())

    def golden(self, *arguments: str, status: int = 0, **variables: str) -> str:
        """Both streams of a run, which must end with `status`."""
        environment = {"PATH": "/usr/local/bin:/usr/bin:/bin", "TMPDIR": str(self.temporary),
                       "POCL_CACHE_DIR": f"{SCRATCH}/pocl"}
        result = subprocess.run([str(CLRIG), "golden", *arguments], cwd=self.folder, timeout=250,
                                env=environment | variables, encoding="utf-8",
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertEqual(result.returncode, status, result.stdout)
        return result.stdout
