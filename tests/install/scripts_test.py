#!/usr/bin/python3
"""Runs ./clrig and tools/test on a pretend machine, whose bazel, apt-get and dpkg are scripts."""

import json
import os
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

SCRIPTS = ["clrig", "tools/test", "tools/bazel/count_tests.py", "tools/bazel/packages.sh",
           "tools/bazel/setup.sh"]
REAL_PROGRAMS = """awk bash cat chmod cksum cp dirname env find grep mkdir mktemp mv readlink rm sed
                   sleep tail tee tr""".split()
PACKAGES = """\
command compiler-package program compiler
command library-package library /
test tester-package program tester
"""
PRETEND_PROGRAMS = {
    "sudo": 'exec "$@"',
    "dpkg-query": 'cat "$MACHINE/versions"',
    "apt-get": """
        echo "apt's chatter"
        if [[ $* == *update ]]; then : >"$MACHINE/lists"; exit; fi
        [[ -e $MACHINE/lists ]] || exit 100
        for word; do
          if [[ $word == *-package ]]; then cp "$0" "$MACHINE/bin/${word%-package}"; fi
        done""",
    "bazel": """
        echo "$*" >>"$MACHINE/bazel-calls"
        if [[ -e $MACHINE/server ]]; then sleep 30 & echo $! >>"$MACHINE/server"; fi
        case " $* " in
          *" info "*) echo "$MACHINE/out" ;;
          *" build "*)
            echo "INFO: Bazel's chatter"
            echo "[1 / 2] Compiling main.cc"
            bash -n tools/main.sh && cp tools/main.sh "$MACHINE/out/tools/cli/clrig" ;;
          *" test "*)
            for word; do
              if [[ $word == --build_event* ]]; then cp "$MACHINE/events" "${word#*=}"; fi
            done
            exit "$(<"$MACHINE/status")" ;;
        esac""",
}


def write_script(path, body):
    path.write_text(f"#!/usr/bin/env bash\n{body}\n")
    path.chmod(0o755)


class PretendMachine(unittest.TestCase):
    def setUp(self):
        self.machine = Path(self.enterContext(tempfile.TemporaryDirectory(suffix=" space")))
        self.checkout = self.machine / "checkout"
        self.bin = self.machine / "bin"
        for folder in ["bin", "checkout/tools/bazel", "home", "out/tools/cli", "tmp"]:
            (self.machine / folder).mkdir(parents=True)
        for script in SCRIPTS:
            shutil.copy(script, self.checkout / script)
        for name in REAL_PROGRAMS:
            (self.bin / name).symlink_to(shutil.which(name))
        for name, body in PRETEND_PROGRAMS.items():
            write_script(self.bin / name, body)
        (self.checkout / "tools/bazel/packages.txt").write_text(PACKAGES)
        (self.machine / "versions").write_text("installed library-package 1\n")
        self.write_command('echo "$PWD|$1|$2"; cat; exit 7')
        self.environment = {"PATH": str(self.bin), "MACHINE": str(self.machine),
                            "HOME": str(self.machine / "home"), "TMPDIR": str(self.machine / "tmp")}

    def write_command(self, body):
        write_script(self.checkout / "tools/main.sh", body)

    def run_script(self, script, *arguments, stdin=""):
        return subprocess.run([f"../checkout/{script}", *arguments], cwd=self.bin, input=stdin,
                              env=self.environment, capture_output=True, text=True, timeout=20)

    def take_bazel_calls(self):
        calls = self.machine / "bazel-calls"
        text = calls.read_text()
        calls.write_text("")
        return text


class LauncherTest(PretendMachine):
    def test_streams_folder_arguments_and_status_are_the_commands_own(self):
        result = self.run_script("clrig", "a b", "*", stdin="input\n")
        self.assertEqual(result.stdout, f"{self.bin}|a b|*\ninput\n")
        self.assertEqual(result.returncode, 7)

    def test_installs_only_what_the_command_lacks_and_shows_progress(self):
        self.assertEqual(self.run_script("clrig").stderr.splitlines()[1:], [
            "clrig: installing with apt: compiler-package",
            "clrig: updating apt's package lists",
            "[1 / 2] Compiling main.cc"])

    def test_installs_the_clang_of_the_llvm_that_pocl_turns_out_to_have(self):
        (self.checkout / "tools/bazel/packages.txt").write_text(
            "command compiler-package program compiler\n"
            "command clang-@LLVM@-package program clang-@LLVM@\n")
        # The library is there once that package is.
        write_script(self.bin / "g++", 'command -v compiler >/dev/null && echo "$MACHINE/pocl"')
        for llvm, clang in [("libLLVM-15.so.1", "clang-15"), ("libLLVM.so.19.1", "clang-19")]:
            (self.machine / "pocl").write_text(f"\0libc.so.6\0{llvm}\0")
            self.write_command(f"echo {clang}")
            result = self.run_script("clrig")
            self.assertEqual(result.returncode, 0, result.stderr)
            self.assertIn(f"installing with apt: {clang}-package\n", result.stderr)

    def test_exits_when_apt_does_not_bring_what_is_missing(self):
        write_script(self.bin / "apt-get", "exit 100")
        result = self.run_script("clrig")
        self.assertEqual((result.returncode, result.stderr.count("installing with apt")), (3, 1))

    def test_lists_what_is_missing_where_there_is_no_apt(self):
        (self.bin / "apt-get").unlink()
        result = self.run_script("clrig")
        self.assertEqual(result.returncode, 3)
        self.assertIn("\n  compiler-package (program compiler)\n", result.stderr)

    def test_needs_neither_apt_nor_dpkg_when_everything_is_there(self):
        (self.bin / "apt-get").rename(self.bin / "compiler")
        (self.bin / "dpkg-query").unlink()
        self.assertEqual(self.run_script("clrig").returncode, 7)

    def test_is_silent_and_skips_bazel_until_a_source_changes(self):
        self.run_script("clrig")
        self.take_bazel_calls()
        self.assertEqual(self.run_script("clrig").stderr, "")
        self.assertEqual(self.take_bazel_calls(), "")
        self.write_command("echo new")
        self.assertEqual(self.run_script("clrig").stdout, "new\n")

    def test_a_failed_build_exits_3_and_never_runs_the_old_binary(self):
        self.run_script("clrig")
        self.write_command("if")
        for _ in range(2):
            result = self.run_script("clrig")
            self.assertEqual((result.returncode, result.stdout), (3, ""))
            self.assertIn("syntax error", result.stderr)

    def test_a_server_that_lives_on_holds_no_pipe(self):
        server = self.machine / "server"
        server.touch()
        write_script(self.checkout / "with_fd_5", 'exec "${0%/*}/clrig" 5>&1')
        try:
            self.assertEqual(self.run_script("with_fd_5").returncode, 7)
        finally:
            for pid in server.read_text().split():
                os.kill(int(pid), signal.SIGKILL)

    def test_survives_a_home_that_cannot_be_written(self):
        self.environment["HOME"] = str(self.machine / "versions")
        self.assertEqual(self.run_script("clrig").returncode, 7)
        fallback = f"{self.machine}/tmp/clrig-{os.geteuid()}"
        self.assertIn(f"--output_user_root={fallback}/output build --disk_cache={fallback}/bazel",
                      self.take_bazel_calls())

    def test_an_upgrade_drops_old_results_and_a_new_package_does_not(self):
        cached = self.machine / "home/.cache/clrig/bazel/entry"
        cached.mkdir(parents=True)
        for versions, stale in [("a 1", False), ("a 1,b 1", False), ("a 1,b 2", True)]:
            (self.machine / "versions").write_text(
                "".join(f"installed {version}\n" for version in versions.split(",")))
            self.write_command(f"echo {versions}")
            self.run_script("clrig")
            self.assertEqual("--expunge" in self.take_bazel_calls(), stale, versions)
            self.assertEqual(cached.exists(), not stale, versions)


class TestSummaryTest(PretendMachine):
    def result(self, status, cases):
        report = Path(tempfile.mkdtemp(dir=self.machine)) / "test.xml"
        report.write_text(f"<testsuites>{cases}</testsuites>")
        return {"id": {}, "testResult": {
            "status": status, "testActionOutput": [{"name": "test.xml", "uri": report.as_uri()}]}}

    def summary(self, bazel_status, *events):
        (self.machine / "events").write_text("".join(json.dumps(event) + "\n" for event in events))
        (self.machine / "status").write_text(str(bazel_status))
        result = self.run_script("tools/test")
        return result.returncode, result.stdout

    def test_counts_cases_and_sets_skipped_ones_apart(self):
        cases = "<testcase/><testcase/><testcase><skipped/></testcase>"
        self.assertEqual(self.summary(0, self.result("PASSED", cases)),
                         (0, "1 skipped\n2 passed, 0 failed\n"))

    def test_counts_failed_cases_crashes_and_broken_targets(self):
        failing = self.result("FAILED", "<testcase/>" + "<testcase><failure/></testcase>" * 2)
        crashed_at_exit = self.result("FAILED", "<testcase/>")
        cut_short = self.result("TIMEOUT", "<testcase")
        unbuilt = {"id": {"targetCompleted": {"label": "//a"}}, "completed": {}}
        self.assertEqual(self.summary(3, failing, crashed_at_exit, cut_short, unbuilt),
                         (1, "2 passed, 5 failed\n"))

    def test_fails_when_bazel_does_or_when_nothing_ran(self):
        self.assertEqual(self.summary(1, self.result("PASSED", "<testcase/>")),
                         (1, "1 passed, 1 failed\n"))
        self.assertEqual(self.summary(0), (1, "0 passed, 0 failed\n"))


if __name__ == "__main__":
    unittest.main()
