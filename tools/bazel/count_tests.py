"""Usage: count_tests.py BUILD_EVENTS_JSON BAZEL_EXIT_STATUS

Ends with the line "N passed, N failed", and exits with 1 unless everything passed. It counts test
cases. A target that does not build, or fails outside any case (a crash, a timeout), counts as one.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlparse
from xml.etree import ElementTree


def read_events(path: Path) -> Iterator[dict[str, Any]]:
    if not path.exists():
        return
    for line in path.read_text(encoding="utf-8", errors="replace").splitlines():
        try:
            yield json.loads(line)
        except json.JSONDecodeError:
            return  # Bazel died in the middle of a line, and its exit status says so.


def case_outcome(case: ElementTree.Element) -> str:
    if case.find("failure") is not None or case.find("error") is not None:
        return "failed"
    if case.find("skipped") is not None or case.get("status") == "notrun":
        return "skipped"
    return "passed"


def count_run(result: dict[str, Any]) -> Counter[str]:
    """Counts the cases in one run of one shard of a test program."""
    passed = result.get("status") == "PASSED"
    outputs = {file["name"]: file.get("uri", "") for file in result.get("testActionOutput", [])}
    try:
        report = ElementTree.parse(unquote(urlparse(outputs["test.xml"]).path))
    except (KeyError, OSError, ElementTree.ParseError):
        return Counter(["passed" if passed else "failed"])
    counts = Counter(case_outcome(case) for case in report.iter("testcase"))
    if not passed and not counts["failed"]:
        counts["failed"] = 1
    return counts


def count(events: Iterator[dict[str, Any]], bazel_status: int) -> Counter[str]:
    counts: Counter[str] = Counter()
    unbuilt = set()
    for event in events:
        if "testResult" in event:
            counts += count_run(event["testResult"])
        elif "targetCompleted" in event["id"] and not event.get("completed", {}).get("success"):
            if event.get("aborted", {}).get("reason") != "SKIPPED":
                unbuilt.add(event["id"]["targetCompleted"]["label"])
    counts["failed"] += len(unbuilt)
    if bazel_status != 0 and not counts["failed"]:
        counts["failed"] = 1
    return counts


def main() -> int:
    counts = count(read_events(Path(sys.argv[1])), int(sys.argv[2]))
    if counts["skipped"]:
        print(f"{counts['skipped']} skipped")
    print(f"{counts['passed']} passed, {counts['failed']} failed")
    return 0 if counts["passed"] and not counts["failed"] else 1


if __name__ == "__main__":
    sys.exit(main())
