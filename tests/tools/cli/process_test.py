#!/usr/bin/python3
"""Under `clrig run` the user's descriptors, signals, processes and files stay theirs, and what went
unchecked is said."""

import json
import os
import pty
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

sys.path.insert(0, "tests/support")
from clrig_command import CLIENT, CLRIG, ENVIRONMENT, SCRATCH, execute  # noqa: E402

UNRULY = Path("tests/tools/cli/unruly").absolute()
CASE = Path("testdata/golden/saxpy/saxpy.golden.toml").absolute()

# Real-time signals are queued, so two can never merge. It ends after the second kind.
COUNTER = """
import os, signal, sys
wanted = {signal.SIGRTMIN, signal.SIGRTMAX}
signal.pthread_sigmask(signal.SIG_BLOCK, wanted)
if sys.argv[1:]:
    os.setpgid(0, 0)
print("ready", flush=True)
while signal.sigwait(wanted) == signal.SIGRTMIN:
    print("signal", flush=True)
"""

PYTHON_DEADLOCK = """
import ctypes as c, threading
cl = c.CDLL("libOpenCL.so.1")
cl.clCreateContextFromType.restype = cl.clCreateUserEvent.restype = c.c_void_p
context = c.c_void_p(cl.clCreateContextFromType(None, c.c_ulong(1), None, None, None))
threading.Thread(target=threading.Event().wait, daemon=True).start()
cl.clWaitForEvents(1, c.byref(c.c_void_p(cl.clCreateUserEvent(context, None))))
"""


class ProcessTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(dir=SCRATCH))
        self.report = self.folder / "report.json"
        self.temporary = Path(tempfile.mkdtemp(dir=SCRATCH))

    def clrig(self, verb, *words, before=()):
        return execute(*before, CLRIG, verb, *words, cwd=self.folder, input="",
                       env={"TMPDIR": str(self.temporary)})

    def findings(self):
        return json.loads(self.report.read_text())["findings"]

    def expect(self, status, rules, *words, verb="run"):
        result = self.clrig(verb, "--report", self.report, *words)
        self.assertEqual((result.returncode, sorted({f["rule"] for f in self.findings()})),
                         (status, rules), result.stderr)
        return result

    def start(self, *words, **options):
        process = self.enterContext(subprocess.Popen(
            [CLRIG, "run", *words], env=ENVIRONMENT, text=True, stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL, start_new_session=True, **options))
        self.addCleanup(process.kill)
        self.assertEqual(process.stdout.readline(), "ready\n")
        return process


class Descriptors(ProcessTest):
    def test_the_program_goes_on_after_closing_them_all(self):
        result = self.expect(0, [], "--strict", "--timeline", "run.html", UNRULY, "count",
                             "closefrom", "count", "closefrom", "count")
        self.assertEqual(result.stdout, "1 1 1 2 2 1 3 3 1 ")

    def test_the_program_goes_on_after_replacing_any_one(self):
        for descriptor in range(3, 16):
            with self.subTest(descriptor):
                result = self.expect(0, [], UNRULY, "count", "dup2", str(descriptor), "count")
                self.assertEqual(result.stdout, "1 1 1 2 2 1 ")


class Delivery(ProcessTest):
    def on_small_disk(self, kibibytes, *words, verb="run"):
        mount = ("unshare", "-rm", "sh", "-c",
                 f'mount -t tmpfs -o size={kibibytes}k none "$TMPDIR" && exec "$@"', "sh")
        if execute(*mount, "true", env={"TMPDIR": str(self.temporary)}).returncode != 0:
            self.skipTest("no small disk can be mounted")
        return self.clrig(verb, "--report", self.report, *words, before=mount)

    def test_needs_no_descriptor(self):
        self.expect(0, [], "--strict", UNRULY, "use-up", "tidy")
        self.assertIn("unruly.c:", self.expect(1, ["leak"], UNRULY, "use-up", "leak").stderr)

    def test_outlasts_an_emptied_folder_and_says_what_that_hides(self):
        empty = ("shell", f'rm -r "{self.temporary}"/*')
        self.expect(0, ["not-checked"], UNRULY, *empty, "tidy")
        self.expect(1, ["leak", "not-checked"], UNRULY, *empty, "leak")

    def test_a_finding_without_room_fails_the_run(self):
        fill = ("shell", 'cat /dev/zero >"$TMPDIR/filler"; true')
        self.assertEqual(self.on_small_disk(1024, UNRULY, *fill, "tidy").returncode, 0)
        result = self.on_small_disk(1024, UNRULY, *fill, "leak")
        self.assertEqual(result.returncode, 3, result.stderr)
        self.assertIn("findings may be lost", self.findings()[0]["message"])

    def test_a_nearly_full_folder_kills_nothing(self):
        for verb, sizes in ("run", range(4, 330, 12)), ("explore", range(130, 200, 4)):
            statuses = {self.on_small_disk(size, "--timeline", "run.json", UNRULY, "tidy",
                                           verb=verb).returncode for size in sizes}
            self.assertEqual(statuses, {0, 3}, verb)
        self.assertEqual(self.on_small_disk(256, UNRULY, verb="sweep").returncode, 3)

    def test_a_process_that_cannot_join_fails_the_run(self):
        script = '"$0"; echo damaged >"$CLRIG_CHANNEL/settings"; "$0"; true'
        result = self.expect(3, ["not-checked"], "sh", "-c", script, UNRULY)
        self.assertIn("could not join", result.stderr)

    def test_a_process_joins_without_the_variable(self):
        self.expect(1, ["leak"], "env", "-u", "CLRIG_CHANNEL", UNRULY, "leak")


class Signals(ProcessTest):
    def test_each_arrives_once(self):
        for words in (), ("in a group of its own",):
            process = self.start(sys.executable, "-c", COUNTER, *words)
            for send in os.killpg, os.kill, os.kill, os.killpg, os.killpg, os.kill:
                send(process.pid, signal.SIGRTMIN)
                self.assertEqual(process.stdout.readline(), "signal\n")
                # Signals of one kind that come together are taken for one sender's.
                self.await_rest(process.pid)
            process.send_signal(signal.SIGRTMAX)
            self.assertEqual((process.stdout.read(), process.wait()), ("", 0))

    @staticmethod
    def await_rest(process):
        waiting = Path(f"/proc/{process}/wchan")
        for _ in range(200):
            if "sigtimedwait" in waiting.read_text():
                return
            time.sleep(0.005)

    def test_a_terminal_feeds_stops_and_continues_the_program(self):
        shell, keyboard = pty.fork()
        if shell == 0:
            script = '"$0" run sed -u s/a/b/; echo "stopped $?"; fg >/dev/null; echo "ended $?"'
            os.execve("/bin/bash", ["bash", "-mc", script, CLRIG], ENVIRONMENT)
        self.addCleanup(os.waitpid, shell, 0)
        self.addCleanup(os.close, keyboard)
        for keys, answer in ((b"a1\n", b"b1"), (b"\x1a", b"stopped 148"), (b"a2\n", b"b2"),
                             (b"\x04", b"ended 0")):
            os.write(keyboard, keys)
            shown = b""
            while answer not in shown:
                shown += os.read(keyboard, 1024)

    def test_a_handler_may_lead_to_a_user_event_being_set(self):
        for number in signal.SIGTERM, signal.SIGINT:
            process = self.start("--strict", UNRULY, "await-signal")
            with self.assertRaises(subprocess.TimeoutExpired):
                process.wait(0.5)
            process.send_signal(number)
            self.assertEqual(process.wait(), 0)

    def test_a_handler_with_no_thread_to_wake_hides_no_deadlock(self):
        self.expect(1, ["user-event-never-set"], UNRULY, "await-nobody")

    def test_pythons_handler_hides_no_deadlock(self):
        result = self.clrig("run", sys.executable, "-c", PYTHON_DEADLOCK)
        self.assertIn("error[user-event-never-set]", result.stderr)


class TimeLimit(ProcessTest):
    def running(self):
        names = []
        for process in Path("/proc").glob("[0-9]*"):
            try:
                if bytes(self.temporary) in (process / "environ").read_bytes():
                    names.append((process / "comm").read_text())
            except OSError:
                pass
        return names

    def test_nothing_of_the_run_survives_it(self):
        self.clrig("run", CLIENT, "twice")  # fills the kernel cache
        script = '(setsid sh -c "sleep 100; true" &); sh -c "$0 spin; true"; true'
        result = self.expect(1, [], "--time-limit", "3", "sh", "-c", script, CLIENT)
        self.assertNotIn("a limit of clrig", result.stderr)
        self.assertEqual(self.running(), [])

    def test_an_orphan_that_ends_is_buried(self):
        script = 'p=$(sleep 0.1 >&- & echo $!); while kill -0 $p; do sleep 0.05; done; exec "$0"'
        self.expect(0, [], "--time-limit", "100", "sh", "-c", script, UNRULY)


class Unchecked(ProcessTest):
    def expect_gap(self, message, *words, verb="run"):
        self.expect(0, ["not-checked"], *words, verb=verb)
        self.expect(1, ["not-checked"], "--strict", *words, verb=verb)
        self.assertIn(message, self.findings()[0]["message"])

    def test_no_opencl_call(self):
        self.expect_gap("never used OpenCL", "true")
        self.expect_gap("never used OpenCL", "--no-check", "true")
        for verb in "explore", "sweep":
            self.assertNotEqual(self.clrig(verb, "--strict", "--report", self.report,
                                           "true").returncode, 0)
            self.assertIn("not-checked", [finding["rule"] for finding in self.findings()])

    def test_a_fault_that_never_fires(self):
        for verb, subject in ("run", UNRULY), ("explore", UNRULY), ("golden", CASE):
            with self.subTest(verb):
                self.expect_gap("made no call fail", "--fail", "clCreateImage:1", subject,
                                verb=verb)

    def test_a_process_that_is_left_running_lives_on(self):
        os.mkfifo(self.folder / "gate")
        script = '"$0"; cat gate >/dev/null 2>&1 &'
        self.expect(1, ["not-checked"], "--strict", "sh", "-c", script, UNRULY)
        (self.folder / "gate").write_text("blocks unless it is still there")
        self.assertIn('"cat" outlives the program', self.findings()[0]["message"])


class Files(ProcessTest):
    def test_other_work_is_never_replaced(self):
        for option, name, text in (("--report", "a.json", '{"name": "mine"}'),
                                   ("--report", "b.json", '{"version": 1, "rules": []}'),
                                   ("--report", "c", '{"findings": []}'),
                                   ("--timeline", "d.html", "<!DOCTYPE html><title>mine</title>"),
                                   ("--timeline", "e.json", '{"traceEvents":[\n]}')):
            (self.folder / name).write_text(text)
            result = self.clrig("run", option, name, "echo", "ran")
            self.assertEqual((result.returncode, result.stdout), (2, ""))
            self.assertIn(f'would replace "{name}", which is no {option[2:]}', result.stderr)
            self.assertEqual((self.folder / name).read_text(), text)

    def test_a_verb_that_runs_nothing_changes_nothing(self):
        def state():
            return {file: (file.read_bytes(), file.stat().st_mtime_ns)
                    for file in self.folder.iterdir()}

        for timeline in "run.html", "run.json":
            options = ("--report", self.report, "--timeline", timeline)
            for _ in "without earlier files", "with them":
                before = state()
                for verb in "run", "explore", "sweep", "golden":
                    self.assertEqual(self.clrig(verb, *options, "absent").returncode, 2)
                    self.assertEqual(state(), before, verb)
                self.assertEqual(self.clrig("run", *options, UNRULY, "leak").returncode, 1)

    def test_earlier_files_never_pass_for_those_of_a_run_that_started(self):
        options = ("--report", self.report, "--timeline", "run.html")
        self.clrig("run", *options, UNRULY)
        self.assertEqual(self.clrig("run", *options, "sh", "-c", "kill -9 $PPID").returncode, -9)
        self.assertEqual([file.read_text() for file in self.folder.iterdir()], ["", ""])

    def test_a_report_outlasts_a_program_that_removes_it(self):
        self.expect(1, ["leak"], UNRULY, "shell", f'rm "{self.report}"', "leak")

    def test_a_report_on_standard_output_is_added_to_a_log(self):
        log = self.folder / "log"
        log.write_text("earlier\n")
        self.clrig("run", "--report", "/dev/stdout", UNRULY, before=("sh", "-c", '"$@" >>log', "-"))
        self.assertRegex(log.read_text(), r'\Aearlier\n\{\s+"version"')


class ControlCharacters(ProcessTest):
    def test_no_name_reaches_the_terminal_raw(self):
        name = "a\033[2J\u009b\u202e\u200fz"
        (self.folder / f"{name}.toml").write_text('version = 1\nbase = "strict"\n')
        (self.folder / f"{name}.supp").write_text("no-such-rule *\n")
        for words in ((name,), ("run", f"--{name}", "true"), ("run", f"absent{name}"),
                      ("run", "--backend", name, "true"), ("run", "--device", name, "true"),
                      ("run", "--schedule", name, "true"), ("run", "--fail", name, "true"),
                      ("run", "--report", f"{name}/r", "true"), ("run", "--timeline", name, "true"),
                      ("run", "--suppressions", f"{name}.supp", "true"),
                      ("run", "--device", f"{name}.toml", "true"), ("devices", f"{name}.toml"),
                      ("devices", f"absent{name}")):
            with self.subTest(words):
                result = self.clrig(*words)
                self.assertRegex(result.stdout + result.stderr, r"\A[ -~\n]*\\xc2\\x9b[ -~\n]*\Z")
        result = self.clrig("doctor", before=("env", f"CLRIG_POCL_LIBRARY={name}"))
        self.assertRegex(result.stdout, r"\A[ -~\n]*\\xc2\\x9b[ -~\n]*\Z")


if __name__ == "__main__":
    unittest.main()
