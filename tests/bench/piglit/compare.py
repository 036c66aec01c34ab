"""Runs piglit's program tests with piglit's tester on POCL, and with `clrig golden`.

Exits with 1 if a file's outcome differs, or if clrig takes longer. Each contender runs one file at
a time, and they take turns.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path
from xml.etree import ElementTree

TESTER = "cl-program-tester"
ROUNDS = 3
WORST_FIRST = ["fail", "pass", "skip"]

Outcomes = dict[str, str]  # by file


def find_files(everything: bool) -> list[str]:
    if everything:
        paths = [*Path("tests/cl/program").rglob("*"), *Path("generated_tests/cl").rglob("*")]
    else:
        paths = list(Path("tests/cl/program/execute").iterdir())
    return sorted(str(path) for path in paths if path.suffix in (".cl", ".program_test"))


def run_tester(files: list[str]) -> Outcomes:
    outcomes = {}
    for file in files:
        ended = subprocess.run([f"bin/{TESTER}", file], env=os.environ | {"LD_LIBRARY_PATH": "lib"},
                               capture_output=True, errors="replace")
        result = re.search(r'PIGLIT: {"result": "(\w+)"', ended.stdout)
        outcomes[file] = result[1] if result else "fail"
    return outcomes


def run_clrig(clrig: Path, backend: str, files: list[str]) -> Outcomes:
    with tempfile.TemporaryDirectory() as folder:
        junit = Path(folder, "junit.xml")
        subprocess.run([clrig, "golden", f"--backend={backend}", "--jobs=1", f"--junit={junit}",
                        f"--artifacts={folder}", *files], stdout=subprocess.DEVNULL)
        cases = defaultdict(set)
        for case in ElementTree.parse(junit).iter("testcase"):
            tags = {child.tag for child in case}
            cases[case.attrib["file"]].add(
                "fail" if tags & {"failure", "error"} else "skip" if "skipped" in tags else "pass"
            )
    return {file: min(seen, key=WORST_FIRST.index) for file, seen in cases.items()}


def main() -> int:
    parser = argparse.ArgumentParser(prog="compare", description=__doc__)
    parser.add_argument("clrig", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("piglit", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--all", action="store_true", help="every file, once and untimed")
    options = parser.parse_args()
    os.chdir(options.piglit)
    os.environ |= {"OCL_ICD_VENDORS": "pocl.icd", "POCL_CACHE_DIR": str(options.piglit / "pocl")}
    files = find_files(options.all)

    outcomes: dict[str, Outcomes] = {}
    seconds = defaultdict(list)
    # The first round only fills POCL's cache.
    for _ in range(1 if options.all else 1 + ROUNDS):
        for name in TESTER, "pocl", "sim":
            start = time.perf_counter()
            outcomes[name] = (
                run_tester(files) if name == TESTER else run_clrig(options.clrig, name, files)
            )
            seconds[name].append(time.perf_counter() - start)

    met = True
    for name, own in outcomes.items():
        counts = Counter(own.values())
        line = f"{name:18}" + "".join(f"{counts[word]:5} {word}" for word in WORST_FIRST)
        if not options.all:
            warm = seconds[name][1:]
            ratio = statistics.median(a / b for a, b in zip(warm, seconds[TESTER][1:]))
            line += f"{statistics.median(warm):8.1f} s{ratio:7.2f}"
            met &= ratio <= 1
        print(line)
        for file in files:
            if own.get(file) != outcomes[TESTER][file]:
                print(f"  {file}: {own.get(file)}, but {outcomes[TESTER][file]} with the tester")
                met = False
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
