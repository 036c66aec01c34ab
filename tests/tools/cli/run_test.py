#!/usr/bin/python3
"""Uses `clrig run` and `clrig doctor` as a user does."""

import os
import pty
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import IO, Any

sys.path.insert(0, "tests/support")
from clrig_command import (CLIENT, CLRIG, ENVIRONMENT, LIBRARY, SCRATCH, Result,  # noqa: E402
                           count, execute, run)

NO_POCL = {"CLRIG_POCL_LIBRARY": "libabsent.so"}

# Prints the name of each signal that comes, and ends after SIGTERM.
LISTENER = """
import signal
wanted = {signal.SIGHUP, signal.SIGINT, signal.SIGUSR1, signal.SIGTERM}
signal.pthread_sigmask(signal.SIG_BLOCK, wanted)
print("ready", flush=True)
while (number := signal.sigwait(wanted)) != signal.SIGTERM:
    print(signal.Signals(number).name, flush=True)
raise SystemExit(5)
"""


def new_folder(name: str = "folder") -> Path:
    folder = Path(tempfile.mkdtemp(dir=SCRATCH), name)
    folder.mkdir()
    return folder


class CommandTest(unittest.TestCase):
    def expect(self, result: Result, status: int, *messages: str) -> None:
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        for message in messages:
            self.assertIn(message, result.stderr)


class SummaryTest(CommandTest):
    def test_a_clean_run_says_one_line(self) -> None:
        result = run("--", CLIENT, "twice", "close")
        self.expect(result, 0)
        self.assertEqual(result.stderr, "clrig: device strict, schedule late, 17 calls, "
                                        "1 kernel launched, 0 findings\n")

    def test_a_kernel_that_never_ran_gets_a_warning(self) -> None:
        self.expect(run("--", CLIENT, "unawaited"), 0, "[not-checked]: 1 launched kernel never ran")

    def test_a_kernel_prints_after_wide_characters(self) -> None:
        self.assertEqual(run("--", CLIENT, "wide").stdout, "wide\nhello\n")

    def test_the_device_and_the_schedule_reach_the_program(self) -> None:
        result = run("--device", "nvidia-h100", "--schedule", "eager", CLIENT, "device", "schedule")
        self.assertEqual(result.stdout, "group 1024\nran at once\n")
        self.expect(result, 0, "device nvidia-h100, schedule eager,")
        self.assertEqual(run(CLIENT, "device", "schedule").stdout, "group 256\nran later\n")

    def test_a_device_file_is_read_only_once(self) -> None:
        clinfo = Path("testdata/devices/nvidia-h100.clinfo.txt").read_text()
        result = run("--device", "/dev/stdin", CLIENT, "device", input=clinfo)
        self.assertEqual(result.stdout, "group 1024\n", result.stderr)

    def test_says_when_real_time_decided(self) -> None:
        self.expect(run(CLIENT, "sleep"), 0, "schedule late (real time had a say")

    def test_sums_child_processes_that_close_their_descriptors(self) -> None:
        result = run("--", "sh", "-c", 'cd / && "$0" close-descriptors twice & "$0" twice; wait',
                     CLIENT)
        self.assertEqual((count(result, "call"), count(result, "kernel")), (28, 2))

    def test_warns_when_the_program_never_used_opencl(self) -> None:
        self.expect(run("true"), 0, "warning[not-checked]: the program never used OpenCL")

    def test_demands_launches(self) -> None:
        self.expect(run("--min-launches", "2", CLIENT, "twice", "twice"), 0)
        self.expect(run("--min-launches", "2", CLIENT, "twice"), 1,
                    "error: the program launched 1 kernel, but --min-launches asks for 2")
        self.expect(run("--min-launches", "2", CLIENT, "fail"), 7)


class FindingsTest(CommandTest):
    def test_a_finding_fails_the_run_and_repeats_are_folded(self) -> None:
        result = run(CLIENT, "overrun", "overrun", "twice", "close")
        self.expect(result, 1, "1 finding", "2 times")
        self.assertEqual(result.stderr.count(']: kernel "overrun"'), 1, result.stderr)
        self.assertIn("twice 42", result.stdout)

    def test_a_finding_survives_a_crash_and_outranks_the_programs_status(self) -> None:
        self.expect(run(CLIENT, "overrun", "crash"), 1, ']: kernel "overrun"',
                    "1 finding; the program died of signal 9 (Killed)")
        self.expect(run(CLIENT, "overrun", "fail"), 1, "1 finding; the program's status was 7")

    def test_a_kernel_is_stopped_at_the_time_limit(self) -> None:
        self.expect(run("--kernel-time-limit", "0.2", CLIENT, "spin"), 1, ']: kernel "spin"')

    def test_a_program_is_stopped_at_the_time_limit(self) -> None:
        result = run("--time-limit", "0.2", "sleep", "100")
        self.expect(result, 1, "did not end within --time-limit")

    def test_no_check_leaves_the_verdict_to_the_program(self) -> None:
        result = run("--no-check", CLIENT, "overrun")
        self.expect(result, 0, "1 kernel launched, not checked")
        self.assertEqual(len(result.stderr.splitlines()), 1)
        self.assertEqual(result.stdout, "overrun 21\n")

    def test_a_limit_of_clrig_is_no_finding(self) -> None:
        self.expect(run(CLIENT, "twice", env=NO_POCL), 3, "a limit of clrig", "pocl-opencl-icd",
                    "0 findings")

    def test_the_engine_and_the_pocl_backend_look_for_the_same_pocl(self) -> None:
        vendors = new_folder()
        (vendors / "own.icd").write_text("libpocl-absent.so\n")
        for variables in ({"OCL_ICD_VENDORS": str(vendors)},
                          {"CLRIG_POCL_LIBRARY": "libpocl-absent.so"}):
            with self.subTest(variables):
                self.expect(run(CLIENT, "twice", env=variables), 3, "libpocl-absent.so")
                result = run("--backend", "pocl", CLIENT, "platforms", env=variables)
                self.assertEqual(result.stdout, "failed with -1001\n")


class ProcessTest(CommandTest):
    def start(self, *command: str, **options: Any) -> tuple["subprocess.Popen[str]", IO[str]]:
        process = subprocess.Popen([CLRIG, "run", "--", *command], env=ENVIRONMENT, text=True,
                                   stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, **options)
        self.enterContext(process)
        self.addCleanup(process.kill)
        assert process.stdout
        self.assertEqual(process.stdout.readline(), "ready\n")
        return process, process.stdout

    def test_arguments_arrive_as_they_are(self) -> None:
        words = ["", "--", "--help", "--device", "golden", "++", "[a,b]", "a b", "$HOME", "é"]
        self.assertEqual(run("--", "printf", r"%s\n", *words).stdout.splitlines(), words)

    def test_options_after_the_program_are_its_own(self) -> None:
        words = ["--no-check", "-c", "--", "--device", "cpu"]
        result = run("--schedule", "eager", "printf", r"%s\n", *words)
        self.assertEqual(result.stdout.splitlines(), words)
        self.assertIn("device strict, schedule eager", result.stderr)

    def test_streams_and_status_are_the_programs(self) -> None:
        result = run("--", "sh", "-c", "cat; echo complaint >&2; exit 42", input="in")
        self.assertEqual((result.stdout, result.returncode), ("in", 42))
        self.assertRegex(result.stderr, r"\Acomplaint\n.*never used OpenCL.*\nclrig: ")

    def test_a_pipe_closes_when_the_program_closes_it(self) -> None:
        process, output = self.start("sh", "-c", "echo ready; exec >&-; exec sleep 100")
        self.assertEqual(output.read(), "")
        self.assertIsNone(process.poll())

    def test_the_status_is_right_with_every_stream_closed(self) -> None:
        self.expect(execute("sh", "-c", '"$0" run "$1" device fail <&- >&- 2>&-', CLRIG, CLIENT), 7)

    def test_dies_of_the_signal_that_killed_the_program(self) -> None:
        self.expect(run("--", "sh", "-c", "kill -TERM $$"), -signal.SIGTERM, "died of signal 15")

    def test_passes_signals_on(self) -> None:
        process, output = self.start(sys.executable, "-c", LISTENER)
        for number in (signal.SIGHUP, signal.SIGINT, signal.SIGUSR1):
            process.send_signal(number)
            self.assertEqual(output.readline(), f"{number.name}\n")
        process.terminate()
        self.assertEqual(process.wait(), 5)

    def test_a_terminals_interrupt_arrives_once(self) -> None:
        keyboard, terminal = pty.openpty()
        self.addCleanup(os.close, keyboard)
        self.addCleanup(os.close, terminal)
        process, output = self.start(sys.executable, "-c", LISTENER,
                                     preexec_fn=lambda: os.close(os.open(os.ttyname(terminal),
                                                                         os.O_RDWR)),
                                     start_new_session=True)
        os.write(keyboard, b"\x03")
        self.assertEqual(output.readline(), "SIGINT\n")
        process.terminate()
        self.assertEqual((output.read(), process.wait()), ("", 5))

    def test_stops_and_continues_with_the_program(self) -> None:
        process, output = self.start(sys.executable, "-c", LISTENER, process_group=0)
        process.send_signal(signal.SIGTSTP)
        self.assertTrue(os.WIFSTOPPED(os.waitpid(process.pid, os.WUNTRACED)[1]))
        process.send_signal(signal.SIGCONT)
        process.terminate()
        self.assertEqual(process.wait(), 5)

    def test_the_program_does_not_outlive_a_killed_command(self) -> None:
        process, output = self.start(sys.executable, "-c", LISTENER)
        process.kill()
        self.assertEqual(output.read(), "")

    def test_the_program_inherits_ignored_and_blocked_signals(self) -> None:
        def prepare() -> None:
            signal.signal(signal.SIGCHLD, signal.SIG_IGN)
            signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGUSR2})

        show = ("grep", "-E", "^Sig(Blk|Ign)", "/proc/self/status")
        result = run("--", *show, preexec_fn=prepare)
        self.expect(result, 0)
        self.assertEqual(result.stdout, execute(*show, preexec_fn=prepare).stdout)

    def test_leaves_nothing_behind(self) -> None:
        folder = new_folder()
        for words in ((CLIENT, "platforms"), (CLIENT, "crash"), ("absent",)):
            run(*words, env={"TMPDIR": str(folder)})
            self.assertEqual(list(folder.iterdir()), [])

    def test_a_run_inside_a_run_is_its_own(self) -> None:
        result = run("--", CLRIG, "run", "--backend", "system", CLIENT, "platforms")
        self.assertNotIn("clrig", result.stdout)
        self.assertRegex(result.stderr, r"(?s)\(system\).* 2 calls.* 0 calls")


class HelpTest(CommandTest):
    def test_the_version(self) -> None:
        self.assertRegex(execute(CLRIG, "--version").stdout, r"\Aclrig \d+\.\d+\.\d+\n\Z")

    def test_each_verb_has_help_with_an_example(self) -> None:
        for verb in "golden", "run", "explore", "sweep", "devices", "doctor":
            with self.subTest(verb):
                self.assertIn(f"\n  {verb} ", execute(CLRIG, "help").stdout)
                result = execute(CLRIG, "help", verb)
                self.expect(result, 0)
                self.assertEqual(result.stdout, execute(CLRIG, verb, "--help").stdout)
                self.assertRegex(result.stdout, rf"Example:\s+.*clrig {verb}")

    def test_help_on_an_unknown_verb_names_it(self) -> None:
        self.expect(execute(CLRIG, "help", "rnu"), 2, "rnu")


class NoHomeTest(CommandTest):
    def test_pocl_gets_a_cache_elsewhere(self) -> None:
        result = run("--backend=pocl", "--min-launches=1", CLIENT, "twice",
                     env={"POCL_CACHE_DIR": "", "HOME": "/dev/null"})
        self.expect(result, 0)


class UsageTest(CommandTest):
    def test_bad_input_is_named_before_the_program_starts(self) -> None:
        for words, message in (
            ((), "PROGRAM is required"),
            (("--", "absent"), 'cannot run "absent": No such file or directory'),
            (("--", "/etc/passwd"), 'cannot run "/etc/passwd": Permission denied'),
            (("--min-launches", "-1", "echo"), '--min-launches takes a whole number, not "-1"'),
            (("--device", "absent", "echo"), "absent"),
            (("--backend", "pocl", "--schedule", "1", "echo"), "--schedule needs --backend sim"),
        ):
            with self.subTest(words):
                result = run(*words)
                self.expect(result, 2, message)
                self.assertEqual(result.stdout, "")


class InstallationTest(CommandTest):
    def install(self, name: str) -> Path:
        prefix = new_folder(name)
        for folder, file in (("bin", CLRIG), ("lib/clrig", LIBRARY)):
            (prefix / folder).mkdir(parents=True)
            shutil.copy(file, prefix / folder)
        return prefix

    def test_paths_may_hold_spaces_and_colons(self) -> None:
        link = new_folder() / "clrig"
        link.symlink_to(self.install("a b:c") / "bin/clrig")
        for temporary in (new_folder("d e"), new_folder("f:g"), Path("/absent")):
            with self.subTest(temporary.name):
                result = execute(link, "run", CLIENT, "platforms", env={"TMPDIR": str(temporary)})
                self.assertEqual((result.stdout, count(result, "call")), ("1 clrig\n", 2))

    def test_a_missing_library_is_named(self) -> None:
        prefix = self.install("prefix")
        shutil.rmtree(prefix / "lib")
        self.expect(execute(prefix / "bin/clrig", "run", "true"), 3, "libclrig_icd.so is missing")
        self.assertRegex(execute(prefix / "bin/clrig", "doctor").stdout, "MISSING +clrig's library")


class DoctorTest(CommandTest):
    def test_finds_everything_here(self) -> None:
        result = execute(CLRIG, "doctor")
        self.expect(result, 0)
        for need in ("OpenCL loader", "simulator", "POCL +/.*libpocl", "POCL's LLVM +/.*libLLVM",
                     r"kernels .* clang [1-9]\d ", "layers", "real devices", "linker"):
            self.assertRegex(result.stdout, f"(?m)^ok +{need}")

    def examine(self, pocl: str | Path) -> str:
        result = execute(CLRIG, "doctor", env={"CLRIG_POCL_LIBRARY": str(pocl)})
        self.expect(result, 1)
        return result.stdout

    def test_says_how_to_get_pocl(self) -> None:
        self.assertRegex(self.examine("libabsent.so"),
                         r"MISSING +POCL .*libabsent.*\n +fix: apt install pocl-opencl-icd")

    def test_names_the_llvm_that_a_library_lacks(self) -> None:
        self.assertRegex(self.examine("libm.so.6"), r"MISSING +POCL's LLVM .*\n +fix: .*libLLVM")

    def test_names_the_built_in_functions_that_a_copy_of_pocl_lacks(self) -> None:
        rows = execute(CLRIG, "doctor").stdout.splitlines()
        pocl = next(row.split(maxsplit=2)[2] for row in rows if row.split()[1] == "POCL")
        output = self.examine(shutil.copy(pocl, new_folder()))
        self.assertRegex(output, "(?m)^ok +POCL's LLVM")
        self.assertRegex(output, "MISSING +kernels .*built-in functions .*libpocl2-common")

    def test_says_how_to_get_a_loader(self) -> None:
        folder = new_folder()
        (folder / "libOpenCL.so.1").touch()
        result = execute(CLRIG, "doctor", env={"LD_LIBRARY_PATH": str(folder)})
        self.expect(result, 1)
        self.assertRegex(result.stdout, r"MISSING +OpenCL loader .*\n +fix: apt install ocl-icd")

    def test_real_devices_are_optional(self) -> None:
        result = execute(CLRIG, "doctor", env={"OCL_ICD_VENDORS": str(new_folder())})
        self.expect(result, 0)
        self.assertRegex(result.stdout, "absent +real devices")


if __name__ == "__main__":
    unittest.main()
