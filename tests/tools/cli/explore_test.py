#!/usr/bin/python3
"""Uses `clrig explore` as a user does."""

import json
import os
import pty
import signal
import socket
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

sys.path.insert(0, "tests/support")
from clrig_command import CLRIG, ENVIRONMENT, SCRATCH, Result, count, execute, run  # noqa: E402

PROGRAM = Path("tests/tools/cli/explored").absolute()
SCRIPTED = Path("tests/tools/cli/scripted").absolute()
SOURCE = Path("tests/tools/cli/explored.c").read_text().splitlines()


def line_of(mark: str) -> int:
    return next(i for i, line in enumerate(SOURCE, 1) if line.endswith(f"/* {mark} */"))


class ExploreTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp(dir=SCRATCH))
        self.report = self.folder / "report.json"

    def explore(self, *words: str | Path, **options: Any) -> Result:
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        return execute(CLRIG, "explore", "--strict", "--report", self.report, *words,
                       cwd=self.folder, **options)

    def findings(self) -> list[dict[str, Any]]:
        findings: list[dict[str, Any]] = json.loads(self.report.read_text())["findings"]
        return findings

    def expect(self, result: Result, *errors: tuple[str, str]) -> None:
        """Each error is a rule, and the mark of a line that it names."""
        self.assertEqual(result.returncode, 1 if errors else 0, result.stderr)
        findings = sorted(self.findings(), key=lambda finding: finding["rule"])
        self.assertEqual([(finding["rule"], finding["severity"]) for finding in findings],
                         [(rule, "error") for rule, _ in sorted(errors)], result.stderr)
        for finding, (_, mark) in zip(findings, sorted(errors)):
            self.assertIn(line_of(mark), [call["line"] for call in finding["calls"]], result.stderr)


class FindingTest(ExploreTest):
    def test_names_each_bug_once_and_leaves_its_twin_alone(self) -> None:
        for case, rule, mark in [("read", "read-not-waited", "read"),
                                 ("loop", "read-not-waited", "read"),
                                 ("noisy", "read-not-waited", "read"),
                                 ("map", "map-not-waited", "map"),
                                 ("overrun", "map-overrun", "overrun"),
                                 ("outside", "kernel-out-of-bounds", "outside"),
                                 ("write", "write-source-changed", "write"),
                                 ("host-ptr", "host-ptr-not-mapped", "host-ptr"),
                                 ("padding", "uninitialized-memory", "padding")]:
            with self.subTest(case):
                self.expect(self.explore(PROGRAM, case, "bug"), (rule, mark))
                self.expect(self.explore(PROGRAM, case, "ok"))

    def test_host_memory_may_be_constant(self) -> None:
        self.expect(self.explore(PROGRAM, "constant", "ok"))

    def test_a_kernel_may_print_at_any_time(self) -> None:
        result = self.explore("--device", "cpu", PROGRAM, "printf", "ok")
        self.expect(result)
        self.assertEqual(result.stdout, "host 0 ")
        self.assertIn("the output depends on when commands run", result.stderr)

    def test_needs_no_checker(self) -> None:
        self.expect(self.explore("--no-check", PROGRAM, "write", "bug"),
                    ("write-source-changed", "write"))

    def test_names_several_bugs(self) -> None:
        self.expect(self.explore(PROGRAM, "several", "bug"), ("read-not-waited", "read"),
                    ("host-ptr-not-mapped", "host-ptr"), ("uninitialized-memory", "padding"))

    def test_the_option_repeats_the_one_wrong_turn_of_a_loop(self) -> None:
        self.explore(PROGRAM, "loop", "bug")
        repeat = self.findings()[0]["repeat"]
        self.assertEqual(repeat, "--schedule eager,late-reads:24")
        lines = run(*repeat.split(), PROGRAM, "loop", "bug").stdout.splitlines()
        self.assertEqual([i for i, line in enumerate(lines) if line != "values 1 2 3 4"], [23])

    def test_what_the_user_reads(self) -> None:
        result = self.explore(PROGRAM, "read", "bug")
        self.assertEqual(result.stdout, "values 0 0 0 0\n")
        lines = result.stderr.splitlines()
        self.assertRegex(lines.pop(3), r"^  read by clEnqueueReadBuffer +on queue 1 .*"
                                       rf"explored\.c:{line_of('read')}\b")
        self.assertEqual(lines, [
            "error[read-not-waited]: the host uses the destination of a read that may not be "
            "complete",
            '    under eager, standard output has "values 1 2 3 4" in line 1',
            '    under eager,late-reads:1, standard output has "values 0 0 0 0" in line 1',
            "  fix: wait for the read's event, finish its queue, or make the read blocking",
            "  repeat: --schedule eager,late-reads:1",
            "clrig: tried late reads, eager and late",
            "clrig: skipped early writes (no write is non-blocking), zero-copy (no object uses a "
            "host pointer), poison (all memory is written first), work-items (no compiled launch "
            "has several), seeds (commands have one order)",
            "clrig: device strict, 18 runs, 1 finding"])

    def test_says_what_it_does_not_compare(self) -> None:
        errors = self.explore(PROGRAM, "noisy", "ok").stderr
        self.assertIn("standard output varies by itself, so this is ignored: the words that vary "
                      "in line", errors)
        self.assertIn("the output depends on when commands run, but so may a correct", errors)

    def test_compares_the_files_that_are_written(self) -> None:
        self.expect(self.explore(PROGRAM, "file", "ok", "out"))
        result = self.explore("--jobs", "2", PROGRAM, "file", "bug", "out")
        self.expect(result, ("read-not-waited", "read"))
        self.assertIn('under eager, the file "out" has 1 at byte 0', result.stderr)
        self.assertIn("the program writes files, so it ran as one job", result.stderr)

    def test_the_order_of_lines_and_a_result_with_a_unit_count(self) -> None:
        script = '"$0" read bug | grep -q 4 && set $1 || set $2; printf "%s\\n" "$@"'
        for right, wrong in ("a b", "b a"), ("42m/s", "0m/s"):
            self.expect(self.explore("sh", "-c", script, PROGRAM, right, wrong),
                        ("read-not-waited", "read"))

    def test_what_varies_hides_no_result_beside_it(self) -> None:
        for script in '"$0" stamp $1 > out', '"$0" read $1 | tr " " _ | sed s/^/job$$_/':
            with self.subTest(script):
                self.expect(self.explore("sh", "-c", script, PROGRAM, "ok"))
                self.expect(self.explore("sh", "-c", script, PROGRAM, "bug"),
                            ("read-not-waited", "read"))

    def test_warns_of_a_time_that_may_be_a_result(self) -> None:
        self.expect(self.explore(PROGRAM, "pulse", "ok"))
        result = self.explore(PROGRAM, "pulse", "bug")
        [finding] = self.findings()
        self.assertEqual((result.returncode, finding["rule"], finding["calls"][0]["line"]),
                         (1, "not-checked", line_of("read")))
        self.assertIn("under eager, standard output has 4 in line 1", result.stderr)

    def test_lines_in_any_order_hide_no_bug(self) -> None:
        script = 'seq 9 | shuf; "$0" read $1'
        self.expect(self.explore("sh", "-c", script, PROGRAM, "ok"))
        self.expect(self.explore("sh", "-c", script, PROGRAM, "bug"), ("read-not-waited", "read"))

    def test_warns_if_nothing_is_compared(self) -> None:
        script = '"$0" read ok >/dev/null; shuf -i 1-1000000000000 -n $(($$ % 9999 + 1))'
        result = self.explore("sh", "-c", script, PROGRAM)
        self.assertEqual(result.returncode, 1)
        self.assertIn("warning[not-checked]: standard output varies throughout", result.stderr)

    def test_a_program_that_makes_no_call_fails(self) -> None:
        result = execute(CLRIG, "explore", "true", input="")
        self.assertEqual(result.returncode, 1)
        self.assertIn("made no OpenCL call, so nothing was explored", result.stderr)

    def test_warns_of_a_compared_path_that_nothing_is_written_to(self) -> None:
        (self.folder / "results").mkdir()
        result = self.explore("--compare", "results", "--compare", "result",
                              PROGRAM, "file", "ok", "results/out")
        self.assertEqual([line for line in result.stderr.splitlines() if "--compare" in line],
                         ['warning[not-checked]: the program wrote nothing at --compare "result"'])

    def test_ignored_lines_are_not_compared(self) -> None:
        result = self.explore("--ignore", "values", "sh", "-c", '"$0" read bug; echo end', PROGRAM)
        self.expect(result)
        self.assertIn("note: --ignore leaves out 1 line of standard output", result.stderr)
        result = self.explore("--ignore", "values", PROGRAM, "read", "bug")
        self.assertEqual(result.returncode, 1)
        self.assertIn("warning[not-checked]: --ignore leaves out all output", result.stderr)
        self.expect(self.explore("--ignore", "other", PROGRAM, "read", "bug"),
                    ("read-not-waited", "read"))

    def test_a_hang_on_one_schedule_is_a_difference(self) -> None:
        result = self.explore("--time-limit", "1", PROGRAM, "hang", "bug")
        self.expect(result, ("read-not-waited", "read"))
        self.assertIn("under eager,late-reads:1, the program hangs", result.stderr)


class WorkItemTest(ExploreTest):
    KERNELS = """
    kernel void twice(global int* x) { x[get_global_id(0)] = get_global_id(0) * 2; }
    kernel void queue_up(global int* x) { x[atomic_inc(&x[8])] = get_global_id(0); }
    kernel void say(global int* x) { printf("%d\\n", (int)get_global_id(0)); }
    kernel void last_wins(global int* x) { x[0] = get_global_id(0); }
    kernel void races_if_overtaken(global int* x) {
      if (atomic_inc(&x[8]) != get_global_id(0)) x[0] = get_global_id(0);
    }"""

    def steps(self, *kernels: str) -> list[str | Path]:
        (self.folder / "k.cl").write_text(self.KERNELS)
        return [SCRIPTED, "build", self.folder / "k.cl", "",
                *(word for kernel in kernels for word in ("launch", kernel, "8", "4"))]

    def test_the_schedule_orders_each_launch(self) -> None:
        rising, falling = "0 1 2 3 4 5 6 7", "7 6 5 4 3 2 1 0"
        steps = self.steps("queue_up", "queue_up")

        def orders(schedule: str) -> list[str]:
            return run("--schedule", schedule, *steps).stdout.splitlines()

        for schedule in "late", "eager", "5,rising-items":
            self.assertEqual(orders(schedule), [rising, rising])
        self.assertEqual(orders("late,falling-items:3"), [rising, falling])
        self.assertEqual(orders("5"), orders("eager,shuffled-items=5"))
        shuffled = [order for seed in "123" for order in orders(seed)]
        self.assertGreater(len(set(shuffled)), 3)
        self.assertEqual({" ".join(sorted(order.split())) for order in shuffled}, {rising})

    def test_a_correct_kernel_costs_two_runs(self) -> None:
        result = self.explore(*self.steps("twice"))
        self.expect(result)
        self.assertIn("tried work-items", result.stderr)
        alone = self.explore(*self.steps()[:4], "launch", "twice", "1", "1")
        self.assertEqual(count(result, "runs"), count(alone, "runs") + 2)

    def test_atomic_functions_and_printf_may_show_the_order(self) -> None:
        for options in [], ["--no-check"]:
            for kernel in "queue_up", "say":
                result = self.explore(*options, *self.steps(kernel, "twice"))
                self.expect(result)
                self.assertIn("the output depends on the order of work-items", result.stderr)

    def test_names_the_launch_whose_order_matters(self) -> None:
        for words, kernel, number in [
                (["--no-check", *self.steps("queue_up", "last_wins", "twice")], "last_wins", 3),
                ([*self.steps("twice", "queue_up"), "expect", "0"], "queue_up", 3)]:
            self.assertEqual(self.explore(*words).returncode, 1)
            (finding,) = self.findings()
            self.assertEqual((finding["rule"], finding["repeat"]),
                             ("depends-on-schedule", f"--schedule eager,falling-items:{number}"))
            self.assertIn(f'the order of the work-items of kernel "{kernel}"', finding["message"])

    def test_a_race_is_one_finding_with_the_schedule_that_shows_it(self) -> None:
        self.explore(*self.steps("last_wins"))
        self.assertEqual([finding["rule"] for finding in self.findings()], ["work-item-race"])
        steps = self.steps("races_if_overtaken")
        self.assertEqual(run(*steps).returncode, 0)
        self.explore(*steps)
        (finding,) = self.findings()
        self.assertEqual(finding["rule"], "work-item-race")
        self.assertIn("error[work-item-race]", run(*finding["repeat"].split(), *steps).stderr)


class ProcessTest(ExploreTest):
    def test_each_run_gets_the_same_input(self) -> None:
        self.expect(self.explore(PROGRAM, "stdin", "ok", input="x" * 200000))
        (SCRATCH / "input").write_text("x" * 200003)
        with open(SCRATCH / "input", "rb") as file:
            file.seek(3)
            result = self.explore(PROGRAM, "stdin", "ok", stdin=file)
        self.expect(result)
        self.assertNotIn("varies", result.stderr)

    def test_input_that_no_run_reads_is_left(self) -> None:
        text = b"first\n" + b"rest\n" * 9000
        for script, left in ('"$0" read ok', text), ('read x; echo $x; "$0" read ok', text[6:]):
            for reader, writer in os.pipe(), [end.detach() for end in socket.socketpair()]:
                os.write(writer, text)
                os.close(writer)
                with open(reader, "rb") as rest:
                    result = self.explore("sh", "-c", script, PROGRAM, stdin=rest)
                    self.expect(result)
                    self.assertNotIn("varies", result.stderr)
                    self.assertEqual(rest.read(), left)

    def test_input_that_never_ends_holds_nothing_up(self) -> None:
        reader, writer = os.pipe()
        self.expect(self.explore(PROGRAM, "read", "ok", stdin=reader))
        os.close(reader)
        os.close(writer)

    def test_a_fast_timer_loses_no_finding(self) -> None:
        self.expect(self.explore(PROGRAM, "read", "bug", "ticking"), ("read-not-waited", "read"))

    def test_a_call_that_the_watch_lets_a_signal_interrupt_is_clrigs_doing(self) -> None:
        result = self.explore(PROGRAM, "reopen", "ok", "ticking")
        self.assertEqual([finding["rule"] for finding in self.findings()], ["not-checked"])
        self.assertIn("a limit of clrig, not a fault of the program: a signal", result.stderr)
        self.expect(self.explore(PROGRAM, "reopen", "ok", "restarting"))

    def test_jobs_try_every_seed(self) -> None:
        runs = [count(self.explore("--jobs", "3", "--seeds", seeds, "sh", "-c",
                                   f"'{PROGRAM}' noisy ok >/dev/null"), "run")
                for seeds in ("0", "7")]
        self.assertEqual(runs[1] - runs[0], 7)

    def test_a_failure_on_every_schedule_is_the_programs_own(self) -> None:
        result = self.explore("sh", "-c", f"'{PROGRAM}' read ok; exit 7")
        self.assertEqual((result.returncode, self.findings()), (7, []))

    def test_a_program_that_never_ends_is_given_up(self) -> None:
        result = self.explore("--time-limit", "0.2", "sleep", "100")
        self.assertEqual(result.returncode, 1)
        self.assertIn("the program did not end within --time-limit", result.stderr)

    def test_an_interruption_leaves_nothing_behind(self) -> None:
        with subprocess.Popen([CLRIG, "explore", "sh", "-c", "sleep 100 & echo $!; wait"],
                              env=ENVIRONMENT | {"TMPDIR": str(self.folder)}, text=True,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process:
            assert process.stdout
            sleeper = int(process.stdout.readline())
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(60), -signal.SIGINT)
        self.assertEqual(list(self.folder.iterdir()), [])
        self.assertFalse(Path(f"/proc/{sleeper}").exists())

    def test_a_terminal_shows_progress(self) -> None:
        screen, terminal = pty.openpty()
        subprocess.run([CLRIG, "explore", PROGRAM, "read", "ok"], env=ENVIRONMENT, timeout=60,
                       stdin=subprocess.DEVNULL, stdout=terminal, stderr=terminal, check=True)
        shown = b""
        while b"findings" not in shown:
            shown += os.read(screen, 4096)
        self.assertIn(b"\r\x1b[Kclrig: run 4, trying eager,late-reads\r\x1b[Kclrig: tried", shown)
        os.close(screen)
        os.close(terminal)

    def test_refuses_wrong_options(self) -> None:
        for option, value, message in [("--seeds", "-1", "--seeds takes a whole number"),
                                       ("--jobs", "0", "--jobs must be at least 1"),
                                       ("--time-limit", "soon", "--time-limit takes seconds"),
                                       ("--backend", "pocl", "explore needs --backend sim"),
                                       ("--schedule", "late,lazy", "then after commas eager, ")]:
            result = self.explore(f"{option}={value}", PROGRAM, "read", "ok")
            self.assertEqual((result.returncode, result.stdout), (2, ""))
            self.assertIn(message, result.stderr)


if __name__ == "__main__":
    unittest.main()
