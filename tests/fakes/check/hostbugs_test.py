#!/usr/bin/python3
"""Each program of testdata/hostbugs gets its own finding at its own line, and its twin none."""

import csv
import json
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, "tests/support")
from clrig_command import CLRIG, SCRATCH, execute  # noqa: E402

FOLDER = Path("testdata/hostbugs")
with open(FOLDER / "cases.tsv", encoding="utf-8") as table:
    CASES = list(csv.DictReader(table, delimiter="\t"))
BUGS = [case for case in CASES if case["kind"] != "legal"]


def build(case):
    result = execute("cc", "-g", "-O1", "-std=c11", "-D_GNU_SOURCE", FOLDER / f"{case['name']}.c",
                     "-o", SCRATCH / case["name"], "-lOpenCL", "-lpthread", "-lm")
    assert result.returncode == 0, result.stderr


def check(verb, case, mode, *options):
    report = SCRATCH / f"{case['name']}.json"
    if case["device"] and "--backend" not in options:
        options += ("--device", case["device"])
    result = execute(CLRIG, verb, "--strict", "--report", report, *options, "--",
                     SCRATCH / case["name"], mode)
    return result, json.loads(report.read_text())["findings"]


def each(cases, function):
    with ThreadPoolExecutor(2) as pool:
        return list(zip(cases, pool.map(function, cases)))


def setUpModule():
    each(CASES, build)


class HostBugs(unittest.TestCase):
    def expect_named(self, verb, cases):
        for case, (result, findings) in each(cases, lambda case: check(verb, case, "bug")):
            with self.subTest(case["name"]):
                self.assertEqual(result.returncode, 1, result.stderr)
                self.assertEqual({f"{f['severity']}[{f['rule']}]" for f in findings},
                                 set(case["findings"].split()), result.stderr)
                self.assertIn(f"{case['name']}.c:", result.stderr)

    def expect_clean(self, verb, *options):
        for case, (result, findings) in each(CASES, lambda case: check(verb, case, "ok", *options)):
            with self.subTest(case["name"]):
                self.assertEqual((result.returncode, findings), (0, []), result.stderr)

    def test_one_run_names_most_bugs(self):
        self.expect_named("run", [case for case in BUGS if case["verb"] == "run"])

    def test_one_run_points_to_exploring_for_the_rest(self):
        for case in BUGS:
            if case["verb"] == "explore":
                result, findings = check("run", case, "bug")
                self.assertTrue(findings or "note: `clrig explore`" in result.stderr, result.stderr)

    def test_exploring_names_them_all(self):
        self.expect_named("explore", BUGS)

    def test_correct_programs_are_clean_on_every_schedule(self):
        self.expect_clean("explore")

    def test_correct_programs_are_clean_on_a_real_driver(self):
        self.expect_clean("run", "--backend", "pocl")


if __name__ == "__main__":
    unittest.main()
