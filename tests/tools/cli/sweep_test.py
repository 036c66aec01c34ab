#!/usr/bin/python3
"""Uses `--fail` and `clrig sweep` as a user does."""

import json
import os
import pty
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, "tests/support")
from clrig_command import CLRIG, ENVIRONMENT, SCRATCH, count, execute, run  # noqa: E402

PROGRAM = Path("tests/tools/cli/swept").absolute()
THROWING = Path("tests/tools/cli/throwing").absolute()
SOURCE = Path("tests/tools/cli/swept.c").read_text().splitlines()


def line_of(mark):
    return next(i for i, line in enumerate(SOURCE, 1) if f"/* {mark} */" in line)


class FailTest(unittest.TestCase):
    def test_fails_the_call_and_gives_its_line(self):
        for backend in ("sim", "pocl"):
            result = run("--backend", backend, "--fail", "clCreateBuffer:1:-6", PROGRAM)
            self.assertEqual((result.returncode, count(result, "finding")), (1, 0))
            self.assertIn("error -6\n", result.stderr)
            self.assertRegex(result.stderr, "clCreateBuffer returns CL_OUT_OF_HOST_MEMORY, "
                             f"at .*swept.c:{line_of('buffer')}")

    def test_each_kind_of_fault_reaches_the_program(self):
        for fault, code in [("no-platform", -1001), ("no-device", -1), ("clBuildProgram:1", -11),
                            ("clCreateBuffer:1:first-use", -4), ("clFlush:1:lost", -5),
                            ("clEnqueueNDRangeKernel:1:late:-6", -6),
                            ("clEnqueueNDRangeKernel:1:hang", -5)]:
            with self.subTest(fault):
                result = run("--kernel-time-limit", "2", "--strict", "--fail", fault, PROGRAM)
                self.assertIn(f"error {code}\n", result.stderr)
                self.assertEqual(count(result, "finding"), 0)

    def test_counts_over_all_processes(self):
        result = run("--fail", "clCreateBuffer:2", "sh", "-c", '"$0"; "$0"; "$0"', PROGRAM)
        self.assertEqual(result.stdout, "2 4 6 8\n" * 2)

    def test_warns_of_a_fault_that_never_applies(self):
        result = run("--fail", "clCreateBuffer:2", PROGRAM)
        self.assertEqual(result.returncode, 0)
        self.assertIn("--fail clCreateBuffer:2 made no call fail; the run had 1 such call",
                      result.stderr)

    def test_holds_for_explore_and_golden(self):
        result = execute(CLRIG, "explore", "--fail", "clCreateBuffer:1", PROGRAM, "retry", input="")
        self.assertEqual((result.returncode, result.stderr.count("no memory")), (0, 1))
        result = execute(CLRIG, "golden", "--fail", "clEnqueueNDRangeKernel:2",
                         *["testdata/golden/saxpy/saxpy.golden.toml"] * 3)
        self.assertIn("2 passed, 1 failed", result.stdout)

    def test_refuses_bad_usage(self):
        for words, cause in [(["--fail", "clFlsh:1"], "did you mean clFlush?"),
                             (["--fail", "clFlush:1"] * 33, "at most 32"),
                             (["--backend", "pocl", "--fail", "clFlush:1:lost"], "--backend sim")]:
            result = run(*words, PROGRAM)
            self.assertEqual((result.returncode, result.stdout), (2, ""))
            self.assertIn(cause, result.stderr)


class SweepTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(dir=SCRATCH))
        self.report = self.folder / "report.json"

    def sweep(self, *words, input=""):
        return execute(CLRIG, "sweep", "--report", self.report, *words, cwd=self.folder,
                       input=input)

    def findings(self):
        return json.loads(self.report.read_text())["findings"]

    def expect_clean(self, result):
        self.assertEqual((result.returncode, self.findings()), (0, []), result.stderr)
        self.assertGreater(count(result, "handled"), 10)

    def expect(self, result, rule, marks, repeat):
        """The last finding names the marked lines, of which the failed call's is the first."""
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertEqual({finding["rule"] for finding in self.findings()}, {rule})
        finding = self.findings()[-1]
        self.assertEqual([call["line"] for call in finding["calls"]][:len(marks)],
                         [line_of(mark) for mark in marks], result.stderr)
        self.assertEqual(finding["repeat"], f"--fail {repeat}")

    def test_a_correct_program_passes_and_gets_a_table(self):
        result = self.sweep("--strict", PROGRAM)
        self.expect_clean(result)
        self.assertEqual(result.stdout, "2 4 6 8\n")
        self.assertRegex(result.stderr,
                         rf" 3 +\. +\. +clEnqueueReadBuffer .*swept.c:{line_of('read')}")
        self.assertNotIn("clRelease", result.stderr)

    def test_names_each_flaw_and_how_to_repeat_it(self):
        for flaw, rule, marks, repeat in [
                ("crash", "crash-on-error", ["map", "store"], "clEnqueueMapBuffer:1"),
                ("leak", "leak", ["buffer", "kernel"], "clCreateBuffer:1"),
                ("double-release", "double-release", ["kernel"], "clCreateKernel:1"),
                ("garbage", "invalid-release", ["buffer"], "clCreateBuffer:1"),
                ("unwaited-copy", "write-source-changed", ["barrier", "write"],
                 "clEnqueueBarrierWithWaitList:1"),
                ("swallow", "swallowed-error", ["read"], "clEnqueueReadBuffer:1")]:
            with self.subTest(flaw):
                self.expect(self.sweep(PROGRAM, flaw), rule, marks, repeat)
        self.assertEqual(run("--fail", "clEnqueueReadBuffer:1", PROGRAM, "swallow").stdout,
                         "1 2 3 4\n")

    def test_names_a_poll_that_ignores_a_negative_status(self):
        self.expect(self.sweep("--time-limit", "4", PROGRAM, "poll"), "hang-on-error", ["launch"],
                    "clEnqueueNDRangeKernel:1:late")
        stuck = self.findings()[-1]["calls"][1]["line"]
        self.assertAlmostEqual(stuck, line_of("poll"), delta=2)

    def test_names_a_retry_without_end_and_tolerates_its_twin(self):
        self.expect(self.sweep("--time-limit", "4", PROGRAM, "retry-for-ever"), "hang-on-error",
                    ["buffer"], "clCreateBuffer:1+")
        self.expect_clean(self.sweep(PROGRAM, "retry"))

    def test_compares_files_and_puts_them_back(self):
        self.expect(self.sweep(PROGRAM, "swallow-to-file"), "swallowed-error", ["read"],
                    "clEnqueueReadBuffer:1")
        self.assertEqual((self.folder / "result.txt").read_text(), "2 4 6 8\n")

    def test_warns_of_a_compared_path_that_nothing_is_written_to(self):
        result = self.sweep("--compare", "result.txt", "--compare", "typo", PROGRAM, "to-file")
        self.assertEqual([line for line in result.stderr.splitlines() if "--compare" in line],
                         ['warning[not-checked]: the program wrote nothing at --compare "typo"'])

    def test_harmless_habits_pass(self):
        for habit in ("noisy", "exit", "input", "to-file", "copy", "lock", "callback"):
            with self.subTest(habit):
                self.expect_clean(self.sweep(PROGRAM, habit, input="x"))

    def test_further_lines_are_a_warning(self):
        self.assertEqual(self.sweep(PROGRAM, "chatty").returncode, 0)
        self.assertEqual([(each["rule"], each["severity"]) for each in self.findings()],
                         [("swallowed-error", "warning")])
        self.expect_clean(self.sweep("--ignore", "no memory", PROGRAM, "chatty"))

    def test_an_exception_is_handled_if_it_could_have_been_caught(self):
        for mode in ("plain", "quiet", "exit"):
            self.expect_clean(self.sweep(THROWING, mode))
        for mode in ("noexcept", "clang", "thread"):
            self.assertEqual(self.sweep(THROWING, mode).returncode, 1)
            self.assertEqual([each["rule"] for each in self.findings()], ["crash-on-error"])
            self.assertIn("throwing.cc", self.findings()[0]["calls"][1]["file"])

    def test_a_host_in_c_may_have_the_address_sanitizer(self):
        built = execute("gcc", "-g", "-fsanitize=address", "-o", self.folder / "sanitized",
                        "tests/tools/cli/swept.c", "-lOpenCL")
        self.assertEqual(built.returncode, 0, built.stderr)
        self.expect_clean(self.sweep("setarch", "-R", "./sanitized"))
        self.expect(self.sweep("setarch", "-R", "./sanitized", "crash"), "crash-on-error",
                    ["map", "store"], "clEnqueueMapBuffer:1")

    def test_the_order_of_lines_and_a_result_with_a_unit_count(self):
        for right, wrong in ("a b", "b a"), ("42m/s", "0m/s"):
            script = ('out=$("$0" swallow) || exit; test "$out" = "2 4 6 8" && set $1 || set $2; '
                      'printf "%s\\n" "$@"')
            self.expect(self.sweep("sh", "-c", script, PROGRAM, right, wrong), "swallowed-error",
                        ["read"], "clEnqueueReadBuffer:1")

    def test_says_what_it_ignores(self):
        script = 'seq 9 | shuf; "$0" brief; echo took $? ms'
        result = self.sweep("--strict", "sh", "-c", script, PROGRAM)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn("so this is ignored: the order of lines", result.stderr)
        self.assertIn('times are ignored in standard output: line 10, as in "took 0 ms"',
                      result.stderr)

    def test_a_program_may_print_how_long_a_retry_took(self):
        script = '"$0" brief && echo "all: 0.0 s" || { sleep 0.2; echo "all: 0.2 s"; }'
        result = self.sweep("--strict", "sh", "-c", script, PROGRAM)
        self.assertEqual((result.returncode, count(result, "tolerated")), (0, 2), result.stderr)

    def test_a_sweep_that_tries_no_fault_fails(self):
        result = self.sweep("true")
        self.assertEqual(result.returncode, 1)
        self.assertIn("made no OpenCL call, so there is nothing to sweep", result.stderr)

    def test_says_when_runs_do_not_reach_their_call(self):
        # Only the two clean runs get a line.
        reader, writer = os.pipe()
        os.write(writer, b"1\n1\n")
        os.close(writer)
        script = f'read line <&{reader} || exit 0; "$0" brief'
        result = execute(CLRIG, "sweep", "bash", "-c", script, PROGRAM, input="", pass_fds=[reader])
        os.close(reader)
        self.assertEqual(result.returncode, 1)
        self.assertIn("warning[not-checked]: 2 runs never made the call", result.stderr)
        self.assertIn("no call was made to fail", result.stderr)

    def test_sees_a_crash_that_a_script_hides(self):
        self.expect(self.sweep("sh", "-c", '"$0" crash || exit 1', PROGRAM), "crash-on-error",
                    ["map", "store"], "clEnqueueMapBuffer:1")

    def test_samples_a_loop_unless_all_are_asked_for(self):
        for words, runs in ([], 9), (["--every-call", "--references"], 30):
            result = self.sweep(*words, PROGRAM, "loop")
            self.expect_clean(result)
            self.assertRegex(result.stderr, rf" {runs} +\. +\. +clEnqueueNDRangeKernel")
        self.assertIn("clReleaseEvent", result.stderr)

    def test_works_over_a_real_driver(self):
        result = self.sweep("--backend", "pocl", PROGRAM, "leak")
        self.expect(result, "leak", ["buffer", "kernel"], "clCreateBuffer:1")
        self.assertIn("no command failed late", result.stderr)

    def test_suppresses_and_draws(self):
        (self.folder / "known").write_text("crash-on-error swept.c\n")
        self.expect_clean(self.sweep("--suppressions", "known", PROGRAM, "crash"))
        self.sweep("--timeline", "run.html", PROGRAM, "leak")
        self.assertIn("--fail clCreateBuffer:1", (self.folder / "run.html").read_text())

    def test_the_clean_run_must_pass(self):
        result = self.sweep(PROGRAM, "failing")
        self.assertEqual(result.returncode, 1)
        self.assertIn("must pass without a fault", result.stderr)

    def test_shows_progress_on_a_terminal_and_stops_when_asked(self):
        ours, theirs = pty.openpty()
        environment = ENVIRONMENT | {"TMPDIR": str(self.folder), "TERM": "xterm"}
        with subprocess.Popen([CLRIG, "sweep", "--time-limit", "0", PROGRAM, "poll"],
                              env=environment, cwd=self.folder, stdin=subprocess.DEVNULL,
                              stdout=subprocess.DEVNULL, stderr=theirs) as process:
            os.close(theirs)
            shown = b""
            while b"faults tried" not in shown:
                shown += os.read(ours, 4096)
            process.terminate()
            self.assertEqual(process.wait(timeout=60), -signal.SIGTERM)
        os.close(ours)
        self.assertEqual(list(self.folder.iterdir()), [])


if __name__ == "__main__":
    unittest.main()
