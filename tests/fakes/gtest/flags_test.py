#!/usr/bin/python3
"""What a user of the fixtures sees: flags, skips and failures."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

POCL = "Portable Computing Language"


def run(tests, *flags, **variables):
    environment = {name: value for name, value in os.environ.items()
                   if name not in ("XML_OUTPUT_FILE", "TEST_PREMATURE_EXIT_FILE")}
    done = subprocess.run(["tests/fakes/gtest/specimen", f"--gtest_filter={tests}", *flags],
                          env={**environment, **variables}, text=True, timeout=120,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    return done.returncode, done.stdout


def said(what, output):
    return re.findall(rf"^{what}: (.*)$", output, re.MULTILINE)


class Fixtures(unittest.TestCase):
    def test_a_parameter_chooses_each_backend(self):
        status, output = run("BackendTest.Introduces*")
        self.assertEqual((status, said("platform", output)), (0, ["clrig", POCL]))
        self.assertIn("BackendTest.Introduces/pocl", output)

    def test_a_flag_or_a_variable_chooses_one(self):
        self.assertEqual(said("platform", run("RigTest.Introduces")[1]), ["clrig"])
        self.assertEqual(said("platform", run("*Test.Introduces*", "--clrig_backend=pocl")[1]),
                         [POCL, POCL])
        self.assertEqual(said("platform", run("*Test.Introduces*", CLRIG_BACKEND="sim")[1]),
                         ["clrig", "clrig"])

    def test_flags_choose_the_device_and_the_schedule(self):
        output = run("RigTest.Introduces", "--clrig_device=nvidia-h100", "--clrig_schedule=7")[1]
        self.assertEqual(said("platform", output), ["NVIDIA CUDA"])
        self.assertEqual(said("schedule", output), ["7"])

    def test_a_flag_chooses_the_number_of_devices(self):
        self.assertEqual(said("devices", run("RigTest.Introduces", "--clrig_device_count=3")[1]),
                         ["3"])
        self.assertIn('take a number from 1 to 64, not "0"',
                      run("RigTest.Introduces", "--clrig_device_count=0")[1])

    def test_a_missing_pocl_skips_unless_it_is_demanded(self):
        with tempfile.TemporaryDirectory() as empty:
            status, output = run("*Introduces/pocl", OCL_ICD_VENDORS=empty)
            self.assertEqual(status, 0)
            self.assertRegex(output, r"(?s)POCL is missing.*SKIPPED")
            for flag in ("--clrig_require_pocl", "--clrig_backend=pocl"):
                status, output = run("*Introduces/pocl", flag, OCL_ICD_VENDORS=empty)
                self.assertEqual(status, 1)
                self.assertIn("POCL is required but missing", output)

    def test_a_bad_value_is_named(self):
        for flag in ("backend", "schedule", "device", "require_pocl", "strict", "suppressions"):
            status, output = run("RigTest.Introduces", f"--clrig_{flag}=bogus")
            self.assertEqual(status, 1)
            self.assertIn("bogus", output)

    def test_only_a_failed_test_says_why_a_call_was_refused(self):
        for test in ("RigTest.Refusal", "Refusal.OnASchedule", "Refusal.InAPlainRig"):
            self.assertRegex(run(test)[1], r"note: the last call .* refused: .*argument 0")
        status, output = run("Refusal.Expected")
        self.assertEqual((status, said("note", output)), (0, []))


class RealDevice(unittest.TestCase):
    def test_the_system_answers_and_is_named(self):
        status, output = run("RigTest.LaunchesALargeGroup:BackendTest.Introduces*",
                             "--clrig_backend=system")
        self.assertEqual(status, 0, output)
        self.assertRegex(output, r'(?m)^clrig: device ".+" of platform ".+"$')
        self.assertIn("[       OK ] BackendTest.Introduces/system", output)

    def test_a_system_without_a_device_fails(self):
        with tempfile.TemporaryDirectory() as empty:
            status, output = run("RigTest.Introduces", "--clrig_backend=system",
                                 OCL_ICD_VENDORS=empty)
        self.assertEqual(status, 1)
        self.assertIn("the system has no OpenCL device", output)

    def test_a_test_that_needs_the_simulator_is_skipped(self):
        for test, reason in (("RigTest.NeedsTheHistory", "simulator() needs the simulator"),
                             ("RigTest.NeedsALateFault", ":late needs the simulator"),
                             ("Findings.Warning", "it has not run on the device")):
            status, output = run(test, "--clrig_backend=system")
            self.assertEqual(status, 0, output)
            self.assertIn(f"[  SKIPPED ] {test}", output)
            self.assertIn(reason, output)

    def test_a_failure_on_its_own_simulator_still_counts(self):
        self.assertEqual(run("Schedules.MissAnEvent", "--clrig_backend=pocl")[0], 1)


class SharedRigs(unittest.TestCase):
    def test_an_error_fails_the_test_that_made_it(self):
        for suite in ("Static", "Suite"):
            status, output = run(f"{suite}.Bad:{suite}.Introduces")
            self.assertEqual((status, output.count("error[double-release]")), (1, 1), output)
            self.assertIn(f"[  FAILED  ] {suite}.Bad", output)
            self.assertIn(f"[       OK ] {suite}.Introduces", output)

    def test_what_is_found_after_the_tests_fails_the_program(self):
        for test, rule in (("Static.Leaks", "[leak]"), ("Static.ErrsAtExit", "[double-release]")):
            status, output = run(test)
            self.assertEqual(status, 1, output)
            self.assertIn(rule, output)

    def test_a_real_backend_skips_only_the_tests_that_use_them(self):
        status, output = run("Static.Introduces:Suite.*-*Bad", "--clrig_backend=system")
        self.assertEqual(status, 0, output)
        self.assertIn("[  SKIPPED ] Static.Introduces", output)
        self.assertIn("[  SKIPPED ] Suite.Introduces", output)
        self.assertIn("[       OK ] Suite.LeavesItsRigAlone", output)


class SeveralDevices(unittest.TestCase):
    BOTH = "--clrig_device=nvidia-h100,opencl-1.2"

    def test_a_rig_that_names_no_device_runs_on_each(self):
        for test in ("Plain.Introduces", "Plain.NamesASchedule", "Static.Introduces",
                     "Suite.Introduces"):
            output = run(test, self.BOTH)[1]
            self.assertEqual(said("platform", output), ["NVIDIA CUDA", "clrig"])
            self.assertEqual(output.count(": 1 passed, 0 skipped, 0 failed\n"), 2, output)

    def test_a_static_rig_has_the_limits_of_each(self):
        output = run("Static.LaunchesALargeGroup", self.BOTH)[1]
        self.assertEqual(said("clrig", output)[-2:], [
            "device nvidia-h100: 1 passed, 0 skipped, 0 failed",
            "device opencl-1.2: 0 passed, 0 skipped, 1 failed: Static.LaunchesALargeGroup"])

    def test_a_test_counts_only_for_a_device_that_it_used(self):
        output = run("Plain.NamesItsDevice:Suite.LeavesItsRigAlone", self.BOTH)[1]
        self.assertEqual(said("platform", output), ["clrig", "clrig"])
        self.assertEqual(output.count(": 0 passed, 0 skipped, 0 failed; 2 did not use it\n"), 2)

    def test_a_death_test_dies_on_the_device_of_its_round(self):
        status, output = run("RigTest.DiesOnItsDevice", self.BOTH,
                             "--gtest_death_test_style=threadsafe")
        self.assertEqual(status, 0, output)

    def test_a_real_backend_refuses_a_list_and_warns_of_one_device(self):
        status, output = run("RigTest.Introduces", self.BOTH, "--clrig_backend=pocl")
        self.assertEqual((status, said("platform", output)), (1, []))
        self.assertIn("leave one of them out", output)
        status, output = run("RigTest.Introduces", "--clrig_device=strict", "--clrig_backend=pocl")
        self.assertEqual((status, said("platform", output)), (0, [POCL]))
        self.assertIn("--clrig_device has no effect", output)


class Report(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.report = self.folder / "report.json"

    def findings(self, tests, *flags):
        run(tests, f"--clrig_report={self.report}", *flags)
        return json.loads(self.report.read_text())["findings"]

    def test_names_the_tests_of_a_finding(self):
        self.assertEqual([(finding["rule"], finding["tests"], finding["devices"])
                          for finding in self.findings("BackendTest.Leaks*")],
                         [("leak", ["BackendTest.Leaks/sim", "BackendTest.Leaks/pocl"], [])])
        self.assertEqual(self.findings("RigTest.Introduces"), [])

    def test_outlasts_a_crash(self):
        rules = [finding["rule"] for finding in self.findings("Findings.Warning:Coverage.Crashes")]
        self.assertEqual(rules, ["missing-flush", "not-checked"])

    def test_is_sarif_by_its_name(self):
        run("BackendTest.Leaks/sim", CLRIG_REPORT=f"{self.folder}/report.sarif")
        results = json.loads((self.folder / "report.sarif").read_text())["runs"][0]["results"]
        self.assertEqual([result["ruleId"] for result in results], ["leak"])

    def test_refuses_a_bad_path_before_any_test(self):
        self.report.write_text("my notes")
        for path, cause in ((self.report, "no report of clrig's"), (self.folder, "cannot write"),
                            (self.folder / "no/report.json", "cannot write")):
            status, output = run("RigTest.Introduces", f"--clrig_report={path}")
            self.assertEqual((status, said("platform", output)), (1, []))
            self.assertIn(cause, output)
        self.assertEqual(self.report.read_text(), "my notes")

    def test_two_flags_cannot_share_a_file(self):
        for one, other in (("report", "write_suppressions"), ("report", "timeline"),
                           ("coverage", "write_suppressions"), ("timeline", "suppressions")):
            status, output = run("Findings.Warning", f"--clrig_{one}={self.report}",
                                 f"--clrig_{other}={self.folder}/./report.json")
            self.assertEqual((status, self.report.exists()), (1, False))
            self.assertIn("name the same file", output)

    def test_names_the_devices_of_a_finding(self):
        findings = self.findings("RigTest.LaunchesALargeGroup",
                                 "--clrig_device=strict,nvidia-h100,opencl-1.2")
        self.assertEqual([(finding["rule"], finding["devices"]) for finding in findings],
                         [("work-group-size", ["strict", "opencl-1.2"])])

    def test_a_failure_on_an_earlier_device_reaches_the_xml(self):
        status, output = run("RigTest.LaunchesALargeGroup:RigTest.Introduces",
                             "--clrig_device=strict,nvidia-h100",
                             f"--gtest_output=xml:{self.folder}/tests.xml")
        self.assertEqual((status, said("platform", output)), (1, ["clrig", "NVIDIA CUDA"]))
        self.assertEqual(said("clrig", output)[-2:], [
            "device strict: 1 passed, 0 skipped, 1 failed: RigTest.LaunchesALargeGroup",
            "device nvidia-h100: 2 passed, 0 skipped, 0 failed"])
        self.assertIn("earlier, on device strict", (self.folder / "tests.xml").read_text())


class Findings(unittest.TestCase):
    def test_a_leak_fails_at_its_line_on_each_backend(self):
        status, output = run("BackendTest.Leaks*")
        failures = re.findall(r"specimen\.cc:(\d+): Failure\nFailed\nwarning\[leak\]", output)
        self.assertEqual((status, len(failures), failures), (1, 2, said("line", output)))

    def test_a_failed_test_is_not_told_to_tidy_up(self):
        self.assertNotIn("[leak]", run("Findings.NoLeakAfterAFailure")[1])

    def test_a_warning_is_printed_once_and_fails_only_if_strict(self):
        status, output = run("Findings.Warning")
        self.assertEqual((status, output.count("warning[missing-flush]")), (0, 1))
        self.assertEqual(run("Findings.Warning", "--clrig_strict")[0], 1)
        self.assertEqual(run("Findings.Warning", CLRIG_STRICT="1")[0], 1)

    def test_a_misspelt_flag_is_refused(self):
        status, output = run("Findings.Warning", "--clrig_stict")
        self.assertNotEqual(status, 0)
        self.assertIn("is not a flag of clrig's; the nearest is --clrig_strict", output)

    def test_a_flag_turns_the_checker_off(self):
        self.assertEqual(run("BackendTest.Leaks*", "--clrig_no_check")[0], 0)

    def test_a_file_suppresses(self):
        with tempfile.NamedTemporaryFile("w") as file:
            print("leak specimen.cc", file=file, flush=True)
            status, output = run("BackendTest.Leaks/sim", f"--clrig_suppressions={file.name}")
        place = "tests/fakes/gtest/specimen.cc:" + said("line", output)[0]
        self.assertEqual((status, said("note", output)),
                         (0, [f"warning[leak] at {place} is suppressed"]))


class ForEachSchedule(unittest.TestCase):
    def test_shows_the_first_failure_and_says_how_to_repeat_it(self):
        status, output = run("Schedules.MissAnEvent")
        self.assertEqual((status, output.count("Expected equality")), (1, 1))
        flag = re.search(r"to repeat this schedule, pass (\S+)", output).group(1)
        status, output = run("Schedules.MissAnEvent", flag)
        self.assertEqual((status, said("schedule", output)), (1, ["late"]))

    def test_a_flag_chooses_the_device(self):
        output = run("Schedules.MissAnEvent", "--clrig_device=nvidia-h100")[1]
        self.assertEqual(set(said("platform", output)), {"NVIDIA CUDA"})

    def test_points_at_the_test_and_gives_the_cause_first(self):
        output = run("Schedules.BodyThrows")[1]
        self.assertEqual(re.findall(r"(\w+\.cc):\d+: Failure", output), ["specimen.cc"] * 2)
        self.assertRegex(output, r'(?s)kernel "k" failed: no luck.*the test threw')

    def test_names_the_schedule_of_an_exception(self):
        status, output = run("Schedules.Throw")
        self.assertEqual(status, 1)
        self.assertRegex(output, r"(?s)the test threw: no luck.*--clrig_schedule=eager")


if __name__ == "__main__":
    unittest.main()
