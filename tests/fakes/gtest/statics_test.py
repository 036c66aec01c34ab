#!/usr/bin/python3
"""Objects that static variables keep from one test to the next."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ALL = "Defaults.*:Large.*:Repeats.*:Twice/*"
BAD = {"Defaults.BadRace", "Defaults.BadKernel", "Defaults.BadLeak", "Defaults.BadGroup",
       "Defaults.BadExitWithAPendingRead"}


def run(tests, *flags):
    environment = {name: value for name, value in os.environ.items()
                   if name not in ("XML_OUTPUT_FILE", "TEST_PREMATURE_EXIT_FILE")}
    done = subprocess.run(["tests/fakes/gtest/statics_specimen", f"--gtest_filter={tests}", *flags],
                          env=environment, text=True, timeout=200,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    return done.returncode, done.stdout


def failed(output):
    return set(re.findall(r"^\[  FAILED  \] ([\w/]+\.[\w/]+)", output, re.MULTILINE))


class Statics(unittest.TestCase):
    def test_only_the_tests_at_fault_fail(self):
        with tempfile.TemporaryDirectory() as folder:
            status, output = run(ALL, f"--clrig_report={folder}/report.json")
            findings = json.loads(Path(folder, "report.json").read_text())["findings"]
        self.assertEqual((status, failed(output)), (1, BAD), output)
        found = {(finding["rule"], *finding["tests"]) for finding in findings}
        self.assertLessEqual({("write-write-race", "Defaults.BadRace"),
                              ("kernel-out-of-bounds", "Defaults.BadKernel"),
                              ("leak", "Defaults.BadLeak"),
                              ("work-group-size", "Defaults.BadGroup")}, found)
        self.assertLessEqual({test for finding in findings for test in finding["tests"]}, BAD)
        line = re.findall(r"line: (\d+)", output)[0]
        self.assertIn(f"statics_specimen.cc:{line}: Failure", output)
        self.assertNotIn("static variables never release", output)

    def test_in_any_order(self):
        for seed in range(1, 5):
            output = run(f"{ALL}-*ByTheRuntime*", "--gtest_shuffle",
                         f"--gtest_random_seed={seed}")[1]
            self.assertEqual(failed(output), BAD, output)
            self.assertIn("5 FAILED TESTS", output)

    def test_alone_and_strict(self):
        for tests in ("Defaults.One", "Large.Group", "Repeats.OnEachSchedule", "*InACache*",
                      "Repeats.WithEachFault", "*OnlyTheDevice*", "*ByTheRuntime*"):
            status, output = run(tests, "--clrig_strict")
            self.assertEqual(status, 0, output)

    def test_without_the_checker_and_with_a_timeline(self):
        with tempfile.TemporaryDirectory() as folder:
            for flag in ("--clrig_no_check", f"--clrig_timeline={folder}/run.html"):
                status, output = run("Defaults.One:Large.*:Twice/*", flag)
                self.assertEqual(status, 0, output)

    def test_on_a_real_driver(self):
        status, output = run("Defaults.One:Defaults.BadLeak:*InTheHeap*:*InACache*:*ByTheRuntime*",
                             "--clrig_backend=pocl")
        self.assertEqual((status, failed(output)), (1, {"Defaults.BadLeak"}), output)

    def test_the_default_device_is_that_of_each_round(self):
        output = run("Defaults.One:Defaults.BadGroup", "--clrig_device=nvidia-h100,strict")[1]
        self.assertIn("device nvidia-h100: 2 passed, 0 skipped, 0 failed\n", output)
        self.assertIn("device strict: 1 passed, 0 skipped, 1 failed: Defaults.BadGroup\n", output)

    def test_another_backend_refuses_them_and_says_why(self):
        status, output = run("Both.*")
        self.assertEqual((status, failed(output)), (1, {"Both.Defaults/pocl"}), output)
        self.assertIn("static variables keep objects of an earlier test", output)

    def test_what_is_never_released_is_named_at_exit(self):
        status, output = run("Global.NeverReleased")
        self.assertEqual(status, 0, output)
        self.assertRegex(output, r"never release what is made at \S*statics_specimen.cc:\d+")
        self.assertEqual(run("Global.NeverReleased", "--clrig_strict")[0], 1)
        self.assertEqual(run("Global.SuppressedByItsTest", "--clrig_strict")[0], 0)

    def test_what_a_variable_loses_is_a_leak(self):
        output = run("Global.NeverReleased:Global.BadIfItReplacesAnother")[1]
        self.assertEqual(failed(output), {"Global.BadIfItReplacesAnother"}, output)

    def test_what_outlives_its_context_fails_the_test_that_released_that(self):
        for tests in ("BadBuffer", "BadProgram", "BadListOfBuffers", "SetsUp:Global.BadTearDown"):
            for backend in ("sim", "pocl"):
                output = run(f"Global.{tests}", f"--clrig_backend={backend}")[1]
                self.assertEqual(failed(output), {"Global." + tests.split(".")[-1]}, output)
                self.assertEqual(output.count("error[leak]"), 1, output)

    def test_a_destructor_or_a_cache_may_outlive_a_context(self):
        status, output = run("Statics.OwnedPastTheirContext:Defaults.One", "--clrig_strict")
        self.assertEqual(status, 0, output)

    def test_an_error_at_exit_fails_the_program(self):
        for test, rule in (("LostAtExit", "warning[leak]"),
                           ("ReleasedTwiceAtExit", "error[double-release]")):
            status, output = run(f"Global.{test}")
            self.assertEqual((status, failed(output)), (1, set()), output)
            self.assertIn(rule, output)

    def test_stale_pointers_hide_no_leak(self):
        output = run("Statics.BadLeakBesideALog", "--gtest_repeat=100")[1]
        self.assertEqual(output.count("warning[leak]"), 100)
        self.assertNotIn("[       OK ]", output)

    def test_a_place_is_never_in_the_standard_library(self):
        output = run("Places.*")[1]
        line = re.findall(r"line: (\d+)", output)[0]
        self.assertRegex(output, rf"clCreateContextFromType +\S*statics_specimen.cc:{line}\n")


if __name__ == "__main__":
    unittest.main()
