#!/usr/bin/python3
"""What `clrig sweep` and `clrig explore` do with the user's files."""

import ctypes
import json
import os
import platform
import re
import resource
import signal
import stat
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, "tests/support")
from clrig_command import CLRIG, ENVIRONMENT, SCRATCH, execute  # noqa: E402

SWEPT = Path("tests/tools/cli/swept").absolute()
EXPLORED = Path("tests/tools/cli/explored").absolute()

# In a script, this stands for a correct host that makes few calls.
HOST = '"$0" brief 2>/dev/null'

FILES = """
mkdir -p a/b/c/d/e moved gone ../outside
for f in rewritten appended cut replaced removed mode touched .hidden a/b/c/d/e/deep moved/inner \
  gone/inner ../outside/far target one; do echo "old $f" > $f; done
ln -s target link; ln -s cut pointer; ln one two; mkfifo pipe; chmod 555 gone
touch -d 2001-01-01 rewritten touched removed
"""

CHANGES = """
echo new > rewritten; echo new >> appended; truncate -s 1 cut; sed -i s/old/new/ replaced
rm removed pipe; chmod 400 mode; touch -d 2002-02-02 touched; echo new > .hidden
echo new >> a/b/c/d/e/deep; mv moved elsewhere; echo new >> elsewhere/inner; chmod 755 gone
rm -r gone; ln -s a gone; echo new >> ../outside/far; echo new >> link; ln -sf mode pointer
echo new >> one; rm one; echo newer >> two; mkdir -p made/below; echo new > made/below/file
"""


def state_of(root, times=True):
    """All that a user could notice of the files below a folder."""
    found = {}
    for path in sorted(root.rglob("*")):
        status = path.lstat()
        facts = [status.st_mode]
        if stat.S_ISREG(status.st_mode):
            facts += [path.read_bytes(), status.st_nlink, times and status.st_mtime_ns]
        elif stat.S_ISLNK(status.st_mode):
            facts.append(os.readlink(path))
        found[str(path.relative_to(root))] = facts
    return found


def forbid_seccomp():
    """Makes this process one of a system that does not have that call."""
    number = {"x86_64": 317, "aarch64": 277}[platform.machine()]
    steps = [(0x20, 0, 0, 0), (0x15, 0, 1, number), (6, 0, 0, 0x50026), (6, 0, 0, 0x7FFF0000)]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    program = struct.pack("HP", len(steps), ctypes.addressof(code))
    libc = ctypes.CDLL(None)
    assert libc.prctl(38, 1, 0, 0, 0) == 0 and libc.prctl(22, 2, program, 0, 0) == 0


class FilesTest(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(tempfile.mkdtemp(dir=SCRATCH))
        self.report = self.scratch / "report.json"
        self.temporary = self.scratch / "tmp"
        self.temporary.mkdir()
        self.root, self.folder = self.new_files("user")
        self.before = state_of(self.root)

    def new_files(self, name):
        folder = self.scratch / name / "work"
        folder.mkdir(parents=True)
        subprocess.run(["sh", "-ec", FILES], cwd=folder, check=True)
        return folder.parent, folder

    def command(self, verb, script, *options, program=SWEPT):
        return [CLRIG, verb, "--report", self.report, *options, "--", "sh", "-c", script, program]

    def clrig(self, *words, program=SWEPT, env=None, **options):
        return execute(*self.command(*words, program=program), cwd=self.folder,
                       stdin=subprocess.DEVNULL, env={"TMPDIR": str(self.temporary)} | (env or {}),
                       **options)

    def start(self, *words, **options):
        options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL} | options
        process = subprocess.Popen(self.command(*words), cwd=self.folder, stdin=subprocess.DEVNULL,
                                   env=ENVIRONMENT | {"TMPDIR": str(self.temporary)}, **options)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def start_and_hold(self, changes, **options):
        """A sweep whose first run with a fault waits for a line on the returned pipe."""
        gate = self.scratch / "gate"
        os.mkfifo(gate)
        script = f'{changes}\n{HOST} || {{ test -p {gate} && read line < {gate}; exit 1; }}'
        process = self.start("sweep", script, "--time-limit", "0", "--jobs", "1", **options)
        pipe = open(gate, "w")
        self.addCleanup(pipe.close)
        gate.unlink()
        return process, pipe

    def expect(self, result, status, *rules):
        findings = json.loads(self.report.read_text())["findings"]
        self.assertEqual((result.returncode, {each["rule"] for each in findings}),
                         (status, set(rules)), result.stderr)
        self.assertEqual(list(self.temporary.iterdir()), [])

    def test_each_run_starts_afresh_and_the_first_leaves_its_files(self):
        for verb in "sweep", "explore":
            with self.subTest(verb):
                root, self.folder = self.new_files(verb)
                expected, folder = self.new_files(verb + "-alone")
                subprocess.run(["sh", "-ec", CHANGES], cwd=folder, check=True)
                result = self.clrig(verb, f"set -e; grep -r . .. | sort; {CHANGES} {HOST}")
                self.expect(result, 0)
                self.assertNotIn("varies", result.stderr)
                self.assertEqual(state_of(root, times=False), state_of(expected, times=False))

    def test_what_only_a_faulted_run_changes_is_put_back(self):
        for jobs in "1", "3":
            result = self.clrig("sweep", f"{HOST} || {{ {CHANGES} exit 1; }}", "--jobs", jobs)
            self.expect(result, 0)
            self.assertEqual(state_of(self.root), self.before)

    def test_a_first_run_that_goes_wrong_leaves_no_change(self):
        for verb in "sweep", "explore":
            for ending in "exit 1", "kill -SEGV $$", "exec sleep 100":
                limit = "1" if "sleep" in ending else "60"
                result = self.clrig(verb, f"{CHANGES} {ending}", "--time-limit", limit)
                self.assertNotEqual(result.returncode, 0)
                self.assertEqual(state_of(self.root), self.before)

    def test_a_wrong_result_does_not_replace_the_input(self):
        result = self.clrig("explore", '"$0" file bug rewritten', program=EXPLORED)
        self.expect(result, 1, "read-not-waited")
        self.assertIn("left as they were", result.stderr)
        self.assertEqual(state_of(self.root), self.before)

    def test_an_interruption_leaves_no_change(self):
        process, _ = self.start_and_hold(CHANGES)
        self.assertNotEqual(state_of(self.root), self.before)
        process.terminate()
        self.assertEqual(process.wait(60), -signal.SIGTERM)
        self.assertEqual(state_of(self.root), self.before)
        self.assertEqual(list(self.temporary.iterdir()), [])

    def test_a_killed_clrig_leaves_a_script_that_the_next_one_names(self):
        process, _ = self.start_and_hold(": > rewritten; rm -r moved link")
        process.kill()
        process.wait()
        advice = re.search("`(sh .*)` puts them back", self.clrig("explore", HOST).stderr)
        subprocess.run(advice[1], shell=True, check=True)
        self.assertEqual(state_of(self.root, times=False),
                         state_of(self.new_files("twin")[0], times=False))

    def test_what_others_change_meanwhile_stays(self):
        process, pipe = self.start_and_hold("cat target; : <> cut; mkdir -p a; echo new > mode")
        (self.folder / "target").write_text("edited")
        (self.folder / "draft").write_text("saved")
        (self.folder / "draft").rename(self.folder / "cut")
        (self.folder / "a/notes").write_text("made")
        pipe.close()
        process.wait(60)
        for name, text in ("target", "edited"), ("cut", "saved"), ("a/notes", "made"):
            self.assertEqual((self.folder / name).read_text(), text)

    def test_the_log_of_clrigs_own_output_stays(self):
        with open(self.folder / "log", "a") as log:
            script = f"echo first >> log; echo second > /dev/stderr; {HOST}"
            self.assertEqual(self.start("sweep", script, stdout=log, stderr=log).wait(60), 0)
        self.assertRegex((self.folder / "log").read_text(), r"(?s)^first\nsecond\n.* handled")

    def test_a_log_that_another_process_holds_stays_with_a_warning(self):
        with open(self.folder / "appended", "a"), open(self.folder / "cut", "a"):
            script = f"echo new >> appended; {HOST} || {{ : > cut; exit 1; }}"
            self.expect(self.clrig("sweep", script), 0, "not-checked")
        self.assertGreater((self.folder / "appended").read_text().count("new"), 2)
        self.assertEqual((self.folder / "cut").read_text(), "old cut\n")

    def test_a_result_is_compared_wherever_it_lies(self):
        for script in ['"$0" file bug .hidden', '"$0" file bug a/b/c/d/e/new',
                       '"$0" read bug >> ../outside/far', '"$0" read bug | grep -q 4 || rm cut']:
            with self.subTest(script):
                self.expect(self.clrig("explore", script, program=EXPLORED), 1, "read-not-waited")

    def test_a_static_program_is_watched_too(self):
        source = '#include <stdio.h>\nint main(void) { return !fopen("cut", "w"); }'
        built = execute("gcc", "-static", "-xc", "-o", self.scratch / "cutter", "-", input=source)
        self.assertEqual(built.returncode, 0, built.stderr)
        self.expect(self.clrig("sweep", f"{HOST} || ! {self.scratch}/cutter"), 0)
        self.assertEqual(state_of(self.root), self.before)

    def test_a_file_that_cannot_be_saved_is_not_changed(self):
        def limit_file_size():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 30, 1 << 30))

        os.truncate(self.folder / "cut", 2 << 30)
        result = self.clrig("explore", "echo new > mode; : > cut", preexec_fn=limit_file_size)
        self.assertEqual(result.returncode, 3, result.stderr)
        self.assertIn('stopped before it changed "cut"', result.stderr)
        self.assertEqual((self.folder / "cut").stat().st_size, 2 << 30)
        self.assertEqual((self.folder / "mode").read_text(), "old mode\n")
        (self.folder / "cut").unlink()

    def test_the_users_cache_is_filled_once_and_not_spoilt(self):
        cache = self.scratch / "cache"
        cache.mkdir()
        script = (f'test -e {cache}/c || {{ {HOST}; echo $$ > {cache}/c; }}; '
                  f'{HOST} || {{ : > {cache}/c; exit 1; }}')
        result = self.clrig("sweep", script, env={"XDG_CACHE_HOME": str(cache)})
        self.expect(result, 0, "not-checked")
        self.assertIn("the first run made other calls than the second", result.stderr)
        self.assertRegex((cache / "c").read_text(), r"^\d+\n$")

    def test_a_program_may_do_without_its_cache_but_not_without_its_result(self):
        self.expect(self.clrig("sweep", f"test -e kept || ! {HOST} || echo x > kept"), 0)
        self.expect(self.clrig("sweep", f"! {HOST} || echo x > result"), 1, "swallowed-error")

    def test_a_file_that_compare_names_is_no_cache_unless_it_lies_in_one(self):
        script = f"test -e $XDG_CACHE_HOME/kept || ! {HOST} || echo x > $XDG_CACHE_HOME/kept"
        for cache, outcome in (self.folder, (1, "swallowed-error")), (self.root / "outside", (0,)):
            result = self.clrig("sweep", script, "--compare", cache / "kept",
                                env={"XDG_CACHE_HOME": str(cache)})
            self.expect(result, *outcome)
        self.assertRegex(result.stderr, 'note: a run may leave out a cache, such as .*/kept"')

    def inherit(self, mode, verb, script, **options):
        """In the script, N is a descriptor of the file "cut"."""
        with open(self.folder / "cut", mode) as file:
            script = script.replace("N", str(file.fileno()))
            result = self.clrig(verb, script, pass_fds=[file.fileno()], **options)
            if mode != "r":
                os.write(file.fileno(), b"end\n")
        return result

    def test_an_inherited_file_is_written_once_and_compared(self):
        for mode, text in ("w", "x\nend\n"), ("a", "old cut\nx\nend\n"), ("r+", "x\nend\nt\n"):
            with self.subTest(mode):
                (self.folder / "cut").write_text("old cut\n")
                self.expect(self.inherit(mode, "sweep", f"echo x >&N; {HOST}"), 0)
                self.assertEqual((self.folder / "cut").read_text(), text)
                self.expect(self.inherit(mode, "explore", '"$0" read bug >&N', program=EXPLORED),
                            1, "read-not-waited")

    def test_each_run_reads_an_inherited_file_from_the_same_place(self):
        self.expect(self.inherit("r", "sweep", f"read line <&N && {HOST}"), 0)

    def test_an_inherited_file_that_only_its_owner_writes_stays(self):
        gate = self.scratch / "gate"
        os.mkfifo(gate)
        with open(self.folder / "cut", "r+b", buffering=0) as file:
            process = self.start("sweep", f"read line < {gate}; exit 1", pass_fds=[file.fileno()])
            with open(gate, "w"):
                file.write(b"new")
            process.wait(60)
        self.assertEqual((self.folder / "cut").read_text(), "new cut\n")

    def test_names_of_one_file_come_back_as_one(self):
        self.clrig("explore", "rm one two; exit 1")
        self.assertEqual(state_of(self.root), self.before)
        self.expect(self.clrig("explore", f"echo x > new; ln new newer; {HOST}"), 0)
        self.assertTrue((self.folder / "new").samefile(self.folder / "newer"))

    def test_holes_cost_nothing_and_hide_nothing(self):
        os.truncate(self.folder / "cut", 1 << 40)
        self.addCleanup((self.folder / "cut").unlink)
        script = '"$0" read %s | dd of=cut bs=1K seek=500M conv=notrunc status=none'
        for case, outcome, text in ("bug", (1, "read-not-waited"), b"\0"), ("ok", (0,), b"v"):
            self.expect(self.clrig("explore", script % case, program=EXPLORED), *outcome)
            with open(self.folder / "cut", "rb") as file:
                self.assertEqual(os.pread(file.fileno(), 1, 500 << 30), text)

    def test_the_result_is_left_beside_what_others_add_to_its_folder(self):
        process, pipe = self.start_and_hold("mkdir -p out; echo x > out/result")
        (self.folder / "out/notes").write_text("mine")
        pipe.close()
        self.assertEqual(process.wait(60), 0)
        self.assertEqual(sorted(os.listdir(self.folder / "out")), ["notes", "result"])

    def test_says_which_change_keeps_the_result_from_being_left(self):
        process, pipe = self.start_and_hold(": > mode", stderr=subprocess.PIPE)
        (self.folder / "draft").write_text("saved")
        (self.folder / "draft").rename(self.folder / "mode")
        pipe.close()
        self.assertIn(b'since "mode" was changed meanwhile', process.communicate(timeout=60)[1])

    def test_says_what_it_does_not_compare(self):
        for script, words in [(f"echo x > out$$; {HOST}", "not written by every run"),
                              (f"seq 1300000 > long; echo $$ >> long; {HOST}", "too long to keep")]:
            result = self.clrig("explore", script, "--strict")
            self.expect(result, 1, "not-checked")
            self.assertIn(words, result.stderr)

    def test_without_a_watch_it_warns_and_guards_what_it_can_find(self):
        script = f"echo new >> ../outside/far; : > cut; {HOST} && echo old > cut"
        result = self.clrig("sweep", script, "--compare", "../outside", preexec_fn=forbid_seccomp)
        self.expect(result, 0, "not-checked")
        self.assertIn("does not let clrig watch", result.stderr)
        self.assertEqual((self.root / "outside/far").read_text(), "old ../outside/far\nnew\n")
        self.assertEqual((self.folder / "cut").read_text(), "old\n")
        self.expect(self.clrig("explore", '"$0" file bug out', program=EXPLORED,
                               preexec_fn=forbid_seccomp), 1, "read-not-waited", "not-checked")


if __name__ == "__main__":
    unittest.main()
