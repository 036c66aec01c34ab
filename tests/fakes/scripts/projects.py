"""Folders with a user's files, which the tests run under clrig."""

import json
import os
import shutil
import tempfile
import textwrap
from pathlib import Path

from clrig_command import CLRIG, SCRATCH, execute

PROGRAMS = Path("tests/fakes/scripts/programs").absolute()

# check_runtimes names others.
PYTHON = os.environ.get("CLRIG_TEST_PYTHON", "/usr/bin/python3")
DOTNET = os.environ.get("CLRIG_TEST_DOTNET", "")


class Project:
    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(dir=SCRATCH))
        packages = self.folder / "site-packages"
        packages.mkdir()
        shutil.copy(PROGRAMS / "opencl.py", packages)
        self.environment = {"PYTHONPATH": str(packages), "LC_ALL": "C.UTF-8"}
        self.findings = []

    def write(self, name, text):
        (self.folder / name).write_text(textwrap.dedent(text), encoding="utf-8")

    def line(self, name, mark):
        """The place of the line that ends with `mark`."""
        lines = (self.folder / name).read_text(encoding="utf-8").splitlines()
        return f"{name}:{[line.endswith(mark) for line in lines].index(True) + 1}"

    def clrig(self, *words):
        report = self.folder / "report.json"
        verb, *rest = words
        result = execute(CLRIG, verb, "--report", report, *rest, cwd=self.folder,
                         env=self.environment)
        self.findings = json.loads(report.read_text())["findings"]
        return result

    def errors(self):
        return [finding for finding in self.findings if finding["severity"] == "error"]

    def places(self, call=-1):
        """For each error, the innermost line of a call that is not in an installed package."""
        return [next(f"{Path(frame['file']).name}:{frame['line']}"
                     for frame in finding["calls"][call]["stack"]
                     if frame["file"] and "site-packages" not in frame["file"])
                for finding in self.errors()]
