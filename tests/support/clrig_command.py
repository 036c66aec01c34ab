"""Runs the clrig command from a test, in an environment of the test's own."""

import os
import re
import subprocess
from pathlib import Path
from typing import Any

CLRIG = Path("tools/cli/clrig").absolute()
CLIENT = Path("tests/fakes/icd/client").absolute()
LIBRARY = Path("fakes/icd/libclrig_icd.so").absolute()
SCRATCH = Path(os.environ["TEST_TMPDIR"])

# A folder that holds another libOpenCL.so.1, to test with in place of the system's.
LOADER_FOLDER = os.environ.get("CLRIG_TEST_LOADER_DIR", "")

ENVIRONMENT = {
    "PATH": "/usr/local/bin:/usr/bin:/bin",
    "POCL_CACHE_DIR": f"{SCRATCH}/pocl",
    "TMPDIR": str(SCRATCH),
    "LD_LIBRARY_PATH": LOADER_FOLDER,
}

Result = subprocess.CompletedProcess[str]
Word = str | Path


def execute(*command: Word, env: dict[str, str] | None = None, **options: Any) -> Result:
    return subprocess.run(command, env=ENVIRONMENT | (env or {}), capture_output=True,
                          encoding="utf-8", timeout=200, **options)


def run(*words: Word, **options: Any) -> Result:
    return execute(CLRIG, "run", *words, **options)


def count(result: Result, noun: str) -> int:
    """A number from the summary, which is the last line of standard error."""
    match = re.search(rf"(\d+) {noun}", result.stderr.splitlines()[-1])
    assert match, result.stderr
    return int(match[1])
