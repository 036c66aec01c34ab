"""Times clrig beside plain POCL and Oclgrind, and exits with 1 if a ratio misses its target.

The contenders take turns, so that a change in the machine's load falls on all of them. A ratio is
the median of the rounds' own ratios, and the middle half of those is printed beside it.
"""

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TypeVar

from clients import Client, Clrig, Driver, Pocl, all_clients
from usage import measure

T = TypeVar("T")
Rounds = list[dict[str, float]]  # the seconds of each kernel

POCL_PLATFORM = "Portable Computing Language"
HERE = Path(__file__).resolve().parent
GOLDEN_CASES = HERE.parents[2] / "testdata/golden"
OCLGRIND = {"OCL_ICD_VENDORS": "/usr/lib/oclgrind/liboclgrind-rt-icd.so"}


class Workload:
    """workload.cc, running on one driver and idle between tasks."""

    def __init__(self, built: Path, driver: Driver, platform: str) -> None:
        self.process = subprocess.Popen(
            [*driver.prefix, str(built / "tests/bench/run/workload")],
            env=driver.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        if (answered := self.answer()) != platform:
            sys.exit(f"{answered} answered in place of {platform}")

    def answer(self) -> str:
        assert self.process.stdout
        return self.process.stdout.readline().strip() or sys.exit("the workload has failed")

    def seconds(self, task: str, amount: int) -> float:
        print(task, amount, file=self.process.stdin, flush=True)
        return float(self.answer())

    def close(self) -> None:
        self.process.communicate()
        if self.process.returncode != 0:
            sys.exit(f"the workload's status was {self.process.returncode}")


def take_turns(rounds: int, *contenders: Callable[[], T]) -> list[list[T]]:
    """Each contender's times, after a round that only fills the caches."""
    times: list[list[T]] = [[] for _ in contenders]
    for number in range(rounds + 1):
        for turn in range(len(contenders)):
            index = (number + turn) % len(contenders)
            times[index].append(contenders[index]())
    return [own[1:] for own in times]


def as_time(seconds: float) -> str:
    return f"{seconds * 1e6:.1f} us" if seconds < 0.05 else f"{seconds:.2f} s"


def as_size(count: float) -> str:
    return f"{count / 2**20:.0f} MiB"


def report(
    name: str,
    ours: list[float],
    theirs: list[float],
    target: float | None,
    show: Callable[[float], str] = as_time,
) -> bool:
    ratios = [our / their for our, their in zip(ours, theirs)]
    low, ratio, high = statistics.quantiles(ratios, method="inclusive")
    met = target is None or ratio <= target
    medians = "".join(f"{show(statistics.median(each)):>11}" for each in (ours, theirs))
    print(
        f"{name:34}{medians}{ratio:8.4f}{low:9.4f}..{high:<8.4f}",
        "" if target is None else f"{target:6g} {'met' if met else 'MISSED'}",
        flush=True,
    )
    return met


def round_trip(built: Path, folder: Path, rounds: int) -> list[bool]:
    """Writes 4 KiB, launches a kernel on it, and reads it back."""
    with (
        closing(Workload(built, Clrig(folder / "clrig", built, []), "clrig")) as clrig,
        closing(Workload(built, Pocl(folder / "pocl"), POCL_PLATFORM)) as pocl,
        closing(Workload(built, Driver(folder / "grind", [], OCLGRIND), "Oclgrind")) as grind,
    ):
        ours, on_pocl, on_oclgrind = take_turns(
            40 * rounds,
            partial(clrig.seconds, "round-trips", 500),
            partial(pocl.seconds, "round-trips", 500),
            partial(grind.seconds, "round-trips", 9),
        )
    return [
        report("round trip, POCL", ours, on_pocl, 0.5),
        report("round trip, Oclgrind", ours, on_oclgrind, 1 / 50),
    ]


def long_kernel(built: Path, folder: Path, rounds: int) -> list[bool]:
    with (
        closing(Workload(built, Clrig(folder / "clrig", built, ["--all-cores"]), "clrig")) as clrig,
        closing(Workload(built, Pocl(folder / "pocl"), POCL_PLATFORM)) as pocl,
    ):
        trial = 100_000
        steps = round(trial / min(pocl.seconds("long-kernel", trial) for _ in range(4)))
        ours, theirs = take_turns(
            2 * rounds, *(partial(each.seconds, "long-kernel", steps) for each in (clrig, pocl))
        )
    return [report("one-second kernel, POCL", ours, theirs, 1.1)]


def crowds(built: Path, folder: Path, rounds: int) -> list[bool]:
    """CPU time and memory with many threads or live events, and the growth from a quarter."""
    clrig, pocl = Clrig(folder / "clrig", built, ["--strict"]), Pocl(folder / "pocl")
    met = []
    for task, count in ("threads", 480), ("fills", 100_000), ("launches", 100_000):
        crowd = [str(built / "tests/bench/run/crowd"), task]
        ours, quarter, theirs = take_turns(
            rounds,
            *(
                partial(measure, [*driver.prefix, *crowd, str(size)], driver.environment, platform)
                for driver, size, platform in [
                    (clrig, count, "clrig"),
                    (clrig, count // 4, "clrig"),
                    (pocl, count, POCL_PLATFORM),
                ]
            ),
        )
        for name, other, field, target in [
            ("CPU, POCL", theirs, "cpu_seconds", 2),
            ("memory, POCL", theirs, "peak_bytes", 2),
            ("CPU, a quarter", quarter, "cpu_seconds", 5),
        ]:
            figures = ([getattr(each, field) for each in runs] for runs in (ours, other))
            show = as_size if field == "peak_bytes" else as_time
            met.append(report(f"{task}: {name}", next(figures), next(figures), target, show))
    return met


def client_seconds(driver: Driver, client: Client) -> float:
    run = driver.run(client)
    if run.status != 0 or not run.outcomes:
        sys.exit(f"{run.log}\n{client.name} has failed")
    return run.seconds


def clients(built: Path, folder: Path, rounds: int) -> list[bool]:
    drivers = Clrig(folder / "clrig", built, []), Pocl(folder / "pocl")
    met = []
    for client in all_clients(built):
        ours, theirs = take_turns(
            rounds, *(partial(client_seconds, driver, client) for driver in drivers)
        )
        met.append(report(f"{client.name}, POCL", ours, theirs, 1.5))
    return met


def script_lines(built: Path, folder: Path, rounds: int) -> list[bool]:
    """With the lines of scripts, against native places alone."""
    native = Clrig(folder / "native", built, ["--native-places"])
    drivers = Clrig(folder / "lines", built, []), native
    suites = [client for client in all_clients(built) if client.name.startswith("PyOpenCL")]

    def seconds(driver: Driver) -> float:
        return sum(client_seconds(driver, client) for client in suites)

    times = take_turns(2 * rounds, *(partial(seconds, driver) for driver in drivers))
    return [report("PyOpenCL, native places", times[0], times[1], 1.15)]


def output_of(driver: Driver, *command: str | Path) -> str:
    ended = subprocess.run(command, env=driver.environment, capture_output=True, text=True)
    if ended.returncode != 0:
        sys.exit(f"{ended.stdout}{ended.stderr}\n{' '.join(map(str, command))} has failed")
    return ended.stdout


def kernel_seconds(built: Path, task: str, driver: Driver) -> dict[str, float]:
    """What kernels.cc measures, by kernel."""
    output = output_of(driver, *driver.prefix, built / "tests/bench/run/kernels", task)
    platform, *lines = output.splitlines()
    if platform != {Clrig: "clrig", Pocl: POCL_PLATFORM, Driver: "Oclgrind"}[type(driver)]:
        sys.exit(f"{platform} answered in place of another platform")
    return {name: float(seconds) for name, seconds in map(str.split, lines)}


def report_kernels(label: str, ours: Rounds, theirs: Rounds, target: float | None) -> bool:
    """Each kernel, and then their geometric mean, which has the target."""
    for name in theirs[0]:
        our, their = ([each[name] for each in runs] for runs in (ours, theirs))
        report(f"{name}, {label}", our, their, None)
    our, their = (
        [statistics.geometric_mean(each.values()) for each in runs] for runs in (ours, theirs)
    )
    return report(f"geometric mean, {label}", our, their, target)


def launches(
    task: str, targets: tuple[float | None, float | None], built: Path, folder: Path, rounds: int
) -> list[bool]:
    """Launches without and with checks, against POCL on one thread."""
    pocl = Pocl(folder / "pocl")
    pocl.environment["POCL_DEVICES"] = "basic"
    bare = Clrig(folder / "bare", built, ["--no-check"])
    drivers = bare, Clrig(folder / "clrig", built, ["--strict"]), pocl
    unchecked, checked, theirs = take_turns(
        rounds, *(partial(kernel_seconds, built, task, driver) for driver in drivers)
    )
    return [
        report_kernels("--no-check", unchecked, theirs, targets[0]),
        report_kernels("checked", checked, theirs, targets[1]),
    ]


def oclgrind(built: Path, folder: Path, rounds: int) -> list[bool]:
    """The six kernels with all checks on both sides. Oclgrind launches each only once."""
    if not Path(OCLGRIND["OCL_ICD_VENDORS"]).exists():
        print("note: Oclgrind is not installed, so the six kernels are not timed on it")
        return []
    # What `oclgrind --data-races --uninitialized --num-threads 1` sets.
    checks = {f"OCLGRIND_{name}": "1" for name in ("DATA_RACES", "UNINITIALIZED", "NUM_THREADS")}
    theirs = kernel_seconds(built, "once", Driver(folder / "grind", [], OCLGRIND | checks))
    clrig = Clrig(folder / "clrig", built, ["--strict"])
    [ours] = take_turns(rounds, partial(kernel_seconds, built, "launch", clrig))
    return [report_kernels("Oclgrind", ours, [theirs] * rounds, 1 / 400)]


def shadow(built: Path, folder: Path, rounds: int) -> list[bool]:
    """What the checks add to the peak of memory, against the bytes touched, and the growth."""
    checked = Clrig(folder / "clrig", built, ["--strict"])
    bare = Clrig(folder / "bare", built, ["--no-check"])
    met = []
    for task, most in ("words", 4), ("bytes", 10):
        peaks, seconds = [], []
        for size in 10 << 20, 100 << 20:
            command = [str(built / "tests/bench/run/kernels"), task, str(size)]
            ours, theirs = take_turns(
                rounds,
                *(
                    partial(measure, [*driver.prefix, *command], driver.environment, "clrig")
                    for driver in (checked, bare)
                ),
            )
            added = [our.peak_bytes - their.peak_bytes for our, their in zip(ours, theirs)]
            peaks.append([our.peak_bytes for our in ours])
            seconds.append([float(re.findall(r"update (\S+)", our.output)[0]) for our in ours])
            name = f"shadow of {task}, {size >> 20} MiB touched"
            met.append(report(name, added, [size] * rounds, most, as_size))
        met.append(report(f"memory of {task}, a tenth", peaks[1], peaks[0], 10, as_size))
        met.append(report(f"time of {task}, a tenth", seconds[1], seconds[0], 20))
    return met


def take_cold_turns(
    built: Path, folder: Path, rounds: int, task: Callable[[Driver], float]
) -> tuple[list[float], list[float]]:
    """The task's times on clrig and on POCL, with empty kernel caches for each run."""

    def run(make_driver: Callable[[Path], Driver]) -> float:
        with tempfile.TemporaryDirectory(dir=folder) as empty:
            return task(make_driver(Path(empty, "caches")))

    ours, theirs = take_turns(
        rounds, partial(run, lambda caches: Clrig(caches, built, [])), partial(run, Pocl)
    )
    return ours, theirs


def build_seconds(built: Path, task: str, driver: Driver) -> float:
    return sum(kernel_seconds(built, task, driver).values())


def cold_kernels(built: Path, folder: Path, rounds: int) -> list[bool]:
    times = take_cold_turns(built, folder, rounds, partial(build_seconds, built, "build"))
    return [report("cold: six kernels, POCL", *times, 0.5)]


def large_kernel(built: Path, folder: Path, rounds: int) -> list[bool]:
    times = take_cold_turns(built, folder, rounds, partial(build_seconds, built, "large"))
    return [report("cold: 5,000 lines, POCL", *times, 1)]


def cold_golden(built: Path, folder: Path, rounds: int) -> list[bool]:
    def seconds(driver: Driver) -> float:
        backend = "sim" if isinstance(driver, Clrig) else "pocl"
        start = time.perf_counter()
        output_of(driver, built / "tools/cli/clrig", "golden", "--backend", backend, GOLDEN_CASES)
        return time.perf_counter() - start

    return [report("cold: golden, POCL", *take_cold_turns(built, folder, rounds, seconds), 0.5)]


def cold_pyopencl(built: Path, folder: Path, rounds: int) -> list[bool]:
    suites = [client for client in all_clients(built) if client.name.startswith("PyOpenCL")]

    def seconds(driver: Driver) -> float:
        return sum(client_seconds(driver, client) for client in suites)

    return [report("cold: PyOpenCL, POCL", *take_cold_turns(built, folder, rounds, seconds), 0.5)]


def run_hls(built: Path, clrig: Clrig, source: str, *kernels: str) -> dict[str, list[float]]:
    """Compiles a stand-in and runs its kernels. Gives each one's seconds there, and natively."""
    stand_in = clrig.folder / "kernels.xclbin"
    output_of(clrig, built / "tools/cli/clrig", "compile", "-o", stand_in, HERE / source)
    output = output_of(clrig, *clrig.prefix, built / "tests/bench/run/hls", stand_in, *kernels)
    return {name: list(map(float, rest)) for name, *rest in map(str.split, output.splitlines())}


def cold_hls(built: Path, folder: Path, rounds: int) -> list[bool]:
    def on_clrig(empty: Path) -> None:
        run_hls(built, Clrig(empty / "clrig", built, ["--strict"]), "hls_add.cc", "add")

    def with_others(empty: Path) -> None:
        pocl = Pocl(empty / "pocl")
        output_of(pocl, "g++", "-O2", "-c", "-o", empty / "add.o", HERE / "hls_add.cc")
        with closing(Workload(built, pocl, POCL_PLATFORM)) as started:
            started.seconds("round-trips", 1)

    def seconds(task: Callable[[Path], None]) -> float:
        with tempfile.TemporaryDirectory(dir=folder) as empty:
            start = time.perf_counter()
            task(Path(empty))
            return time.perf_counter() - start

    ours, theirs = take_turns(rounds, partial(seconds, on_clrig), partial(seconds, with_others))
    return [report("cold: HLS, g++ and POCL", ours, theirs, 3)]


def hls_kernels(built: Path, folder: Path, rounds: int) -> list[bool]:
    names = "multiply", "median", "checksum", "bursts"
    clrig = Clrig(folder / "clrig", built, ["--strict"])
    [runs] = take_turns(rounds, partial(run_hls, built, clrig, "hls_kernels.cc", *names))
    met = []
    for name in names:
        ours, theirs = ([run[name][side] for run in runs] for side in (0, 1))
        met.append(report(f"HLS {name}, native", ours, theirs, 10))
    return met


BENCHMARKS = {
    "cold-kernels": cold_kernels,
    "cold-golden": cold_golden,
    "cold-pyopencl": cold_pyopencl,
    "large-kernel": large_kernel,
    "kernels": partial(launches, "launch", (2, 5)),
    "oclgrind": oclgrind,
    "more-kernels": partial(launches, "more", (None, None)),
    "shadow": shadow,
    "cold-hls": cold_hls,
    "hls-kernels": hls_kernels,
    "round-trip": round_trip,
    "long-kernel": long_kernel,
    "crowds": crowds,
    "clients": clients,
    "script-lines": script_lines,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="speed", description=__doc__)
    parser.add_argument("built", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--only", choices=BENCHMARKS, action="append", help="may be repeated")
    parser.add_argument(
        "--rounds", type=int, default=5, help="for each task; short ones get more (default: 5)"
    )
    options = parser.parse_args()
    if options.rounds < 2:
        parser.error("--rounds must be at least 2")

    print(f"{'task, against':34}{'clrig':>11}{'other':>11}   ratio    middle half    target")
    met = []
    for name in options.only or BENCHMARKS:
        with tempfile.TemporaryDirectory() as folder:
            met += BENCHMARKS[name](options.built, Path(folder), options.rounds)
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
