"""OpenCL programs from other projects: how to run each, and how to read what it passed."""

import os
import re
import shutil
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

PASSED = "passed"
PYOPENCL_TESTS = Path("/usr/share/doc/python-pyopencl-doc/examples")
THEIR_BUGS = Path(__file__).resolve().with_name("their_bugs.supp")
NV12 = Path(__file__).resolve().with_name("nv12.py")
TIME_LIMIT_SECONDS = 600

Outcomes = dict[str, str]  # by case: PASSED, or what happened instead


def read_clinfo(output: str) -> Outcomes:
    """A case for each query of `clinfo --raw`, which prints a failure in angle brackets."""
    return {
        query: answer if re.match(r"<.*error", answer) else PASSED
        for query, answer in re.findall(r"^(?:\[.*?\])? *(CL_\w+) *(.*)$", output, re.MULTILINE)
    }


def read_pytest(output: str) -> Outcomes:
    """Reads `pytest -vv`. The names of PyOpenCL's cases include the device's, which is cut out."""
    lines = re.findall(r"^\S+\.py::(.*) ((?:PASSED|FAILED|ERROR|SKIPPED|X[A-Z]+).*)$", output, re.M)
    return {
        re.sub(r"<(context factory for <)?pyopencl\..*>-?", "", name): (
            PASSED if outcome == "PASSED" else outcome
        )
        for name, outcome in lines
    }


def read_clblast(output: str) -> Outcomes:
    """A case for each group of tests, with the number that passed in its name."""
    outcomes = {}
    for section in re.sub(r"\x1b\[\d+m", "", output).split("Starting tests for the ")[1:]:
        routine = section.split("'")[1]
        groups = re.findall(r"Testing ('.*'):$[^*]*?(\d+) passed .* (\d+) failed", section, re.M)
        for group, passed, failed in groups:
            outcome = PASSED if failed == "0" else f"FAILED {failed} times"
            outcomes[f"{routine} {group}, {passed} tests"] = outcome
    return outcomes


def read_clpeak(output: str) -> Outcomes:
    latency = re.search(r"Kernel launch latency : \d+\.\d+ us", output)
    return {"latency": PASSED} if latency else {}


def read_umat(output: str) -> Outcomes:
    return dict(re.findall(r"^(\S+): (.*)$", output, re.MULTILINE))


@dataclass(frozen=True)
class Client:
    name: str
    command: list[str]
    read: Callable[[str], Outcomes]
    is_quick: bool = True
    launches_kernels: bool = True
    # Matches the cases that need an optional feature which POCL has and a profile may lack.
    optional: str = "(?!)"
    # Otherwise it needs what POCL lacks, and each of its cases must pass.
    runs_on_pocl: bool = True


def all_clients(built: Path) -> list[Client]:
    """`built` is Bazel's output folder."""
    pytest = ["/usr/bin/python3", "-m", "pytest", "-vv", "-o", "console_output_style=classic"]
    return [
        Client("clinfo", ["clinfo", "--raw"], read_clinfo, launches_kernels=False,
               optional="CL_DEVICE_(COMMAND_BUFFER|SPIR)_"),
        Client("clpeak latency", ["clpeak", "--kernel-latency"], read_clpeak),
        Client("PyOpenCL wrapper", [*pytest, "test_wrapper.py"], read_pytest,
               optional="test_fine_grain_svm"),
        Client("PyOpenCL enqueue_copy", [*pytest, "test_enqueue_copy.py"], read_pytest,
               launches_kernels=False),
        *(Client(f"CLBlast {routine}", [f"clblast_test_{routine}"], read_clblast, is_quick=False)
          for routine in ("xaxpy", "xdot", "xgemv")),
        Client("OpenCV UMat", [str(built / "tests/clients/umat")], read_umat, is_quick=False),
        Client("FFmpeg NV12", ["/usr/bin/python3", str(NV12)], read_umat, is_quick=False,
               runs_on_pocl=False),
    ]


@dataclass(frozen=True)
class Run:
    status: int
    seconds: float
    outcomes: Outcomes
    log: str


class Driver:
    """A way to run programs, with caches of its own in `folder`, which it creates."""

    def __init__(self, folder: Path, prefix: list[str], settings: dict[str, str]) -> None:
        folder.mkdir()
        self.folder = folder
        self.prefix = prefix
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("OCL_ICD_", "OPENCL_", "OPENCV_", "POCL_", "PYOPENCL_"))
        }
        self.environment |= {"XDG_CACHE_HOME": str(folder), **settings}

    def run(self, client: Client) -> Run:
        # PyOpenCL's tests read and write files beside them.
        work = self.folder / "work"
        if not work.exists():
            shutil.copytree(PYOPENCL_TESTS, work)
        start = time.perf_counter()
        ended = subprocess.run(
            ["timeout", "--kill-after=5", str(TIME_LIMIT_SECONDS), *self.command_for(client)],
            cwd=work,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
        )
        seconds = time.perf_counter() - start
        log = ended.stdout + ended.stderr
        return Run(ended.returncode, seconds, client.read(ended.stdout), log)

    def command_for(self, client: Client) -> list[str]:
        return [*self.prefix, *client.command]


class Pocl(Driver):
    def __init__(self, folder: Path) -> None:
        # Unless it is told otherwise, OpenCV uses only a GPU.
        settings = {"OCL_ICD_VENDORS": "pocl.icd", "OPENCV_OPENCL_DEVICE": ":CPU:"}
        super().__init__(folder, [], settings)


class Clrig(Driver):
    def __init__(self, folder: Path, built: Path, options: list[str]) -> None:
        run = [str(built / "tools/cli/clrig"), "run", f"--suppressions={THEIR_BUGS}"]
        super().__init__(folder, [*run, *options, "--"], {})

    def command_for(self, client: Client) -> list[str]:
        demand = f"--min-launches={int(client.launches_kernels)}"
        return [*self.prefix[:-1], demand, "--", *client.command]
