"""Usage: count_lines.py CHECKOUT [FOLDER] <LCOV

Prints the share of lines that ran in each folder of runtime/ and fakes/. With FOLDER, writes each
source file there with a count beside every line, and "#####" beside those that never ran.
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

# Bazel offers a header under its include path, once for each library that lists it.
INCLUDE_FOLDER = re.compile(r".*/_virtual_includes/[^/]+/clrig/")
MEASURED = ("runtime/", "fakes/")

Runs = Counter[int]  # How often each line ran, by its number.


def read_lcov(lines: Iterable[str], checkout: Path) -> dict[str, Runs]:
    files: dict[str, Runs] = defaultdict(Counter)
    name = ""
    for line in lines:
        tag, _, value = line.rstrip("\n").partition(":")
        if tag == "SF":
            name = INCLUDE_FOLDER.sub("", value).removeprefix(f"{checkout}/")
        elif tag == "DA" and name.startswith(MEASURED):
            number, count = value.split(",")[:2]
            files[name][int(number)] += int(count)
    return files


def write_annotated(source: Path, runs: Runs, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.open("w", encoding="utf-8") as out:
        for number, text in enumerate(source.read_text(encoding="utf-8").splitlines(), start=1):
            count = (runs[number] or "#####") if number in runs else ""
            out.write(f"{count:>10} {number:>4}: {text}\n")


def print_shares(files: dict[str, Runs]) -> None:
    ran: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for name, runs in sorted(files.items()):
        library = "runtime" if name.startswith("runtime/") else "/".join(name.split("/")[:2])
        for row in (library, "all"):
            ran[row] += sum(count > 0 for count in runs.values())
            total[row] += len(runs)
    for row in sorted(total, key=lambda row: row == "all"):
        print(f"{row:<14} {ran[row] / total[row]:6.1%}  {ran[row]:>6} of {total[row]:>6} lines")


def main() -> None:
    checkout = Path(sys.argv[1])
    files = read_lcov(sys.stdin, checkout)
    if not files:
        sys.exit("clrig: no line of runtime/ or fakes/ was measured")
    if len(sys.argv) > 2:
        for name, runs in files.items():
            write_annotated(checkout / name, runs, Path(sys.argv[2], f"{name}.txt"))
    print_shares(files)


if __name__ == "__main__":
    main()
