#!/usr/bin/python3
"""What a user of `clrig run` reads of findings, for programs built in many ways."""

import contextlib
import functools
import json
import os
import pty
import re
import signal
import subprocess
import sys
import unittest
from pathlib import Path
from typing import Any

sys.path.insert(0, "tests/support")
from clrig_command import CLRIG, ENVIRONMENT, SCRATCH, Result, Word, execute, run  # noqa: E402

SOURCE = Path("tests/tools/cli/faulty.c")
REPORT = SCRATCH / "report.json"
LINES = {match[1]: number for number, line in enumerate(SOURCE.read_text().splitlines(), 1)
         if (match := re.search(r"// @(\w+)", line))}

WITH_BINDINGS = """#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>
namespace app { void Lose(const cl::Context& context) {
  new cl::Buffer(context, CL_MEM_READ_WRITE, 4);
} }
int main() { app::Lose(cl::Context(CL_DEVICE_TYPE_ALL)); }
"""

SHARED_INLINE = "inline int Shared() { return 0; }\n"
AFTER_SHARED_INLINE = f"""#include <CL/cl.h>
inline int First() {{ return 0; }}
{SHARED_INLINE}""" + """\
inline int Second() { return Shared(); }
struct App {
  void Lose() { clCreateContextFromType(nullptr, CL_DEVICE_TYPE_ALL, nullptr, nullptr, nullptr); }
};
int main() { First(), Second(), App().Lose(); }
"""


def compile_to(name: str, *words: Word, **options: Any) -> Path:
    result = execute(*words, "-o", SCRATCH / name, "-lOpenCL", **options)
    assert result.returncode == 0, result.stderr
    return SCRATCH / name


@functools.cache
def faulty(*flags: str) -> Path:
    return compile_to("faulty" + "".join(flags), "gcc", *flags, SOURCE)


class FindingsTest(unittest.TestCase):
    def check(self, *words: Word, **options: Any) -> tuple[Result, list[Any]]:
        REPORT.write_text('{"version": 1, "findings": [an earlier report')
        result = run("--report", REPORT, *words, **options)
        report = json.loads(REPORT.read_text())
        self.assertEqual(report["version"], 1)
        return result, report["findings"]

    def verdict(self, *actions: str, options: tuple[Word, ...] = ()) -> tuple[int, list[str]]:
        result, findings = self.check(*options, faulty("-g"), *actions)
        return result.returncode, sorted(f"{f['severity']}[{f['rule']}]" for f in findings)


class BlameTest(FindingsTest):
    def rules(self) -> set[str]:
        findings = json.loads(REPORT.read_text())["findings"]
        return {finding["rule"] for finding in findings} - {"leak"}

    def test_a_store_past_a_map_is_named_at_exit(self) -> None:
        for index, rules in (("3", set()), ("4", {"map-overrun"})):
            self.check(faulty("-g"), "store", index)
            self.assertEqual(self.rules(), rules)

    def test_nothing_that_follows_from_a_missing_engine_is_a_finding(self) -> None:
        for actions in (["build"], ["compile", "link"]):
            result, _ = self.check(faulty("-g"), "program", *actions, "kernel",
                                   env={"CLRIG_POCL_LIBRARY": "libabsent.so"})
            self.assertEqual((result.returncode, self.rules()), (3, set()), result.stderr)

    def test_a_cache_that_fills_is_no_fault_of_the_source(self) -> None:
        cache = SCRATCH / "small-cache"
        cache.mkdir()
        mount = ("unshare", "-rm", "sh", "-c", f'mount -t tmpfs -o size=8m none "{cache}" && "$@"',
                 "sh")
        if execute(*mount, "true").returncode != 0:
            self.skipTest("no small disk can be mounted")
        fill = ("shell", f'! cat /dev/zero > "{cache}/fill"')
        for backend, actions, rules in (("sim", ["compile", *fill, "link"], set()),
                                        ("pocl", [*fill, "build"], {"not-checked"})):
            result = execute(*mount, CLRIG, "run", "--backend", backend, "--report", REPORT,
                             faulty("-g"), "program", *actions, "kernel",
                             env={"POCL_CACHE_DIR": str(cache)})
            self.assertEqual("is full" in result.stderr, backend == "pocl", result.stderr)
            self.assertEqual(self.rules(), rules, result.stderr)


class TextTest(FindingsTest):
    def test_names_the_users_lines(self) -> None:
        result, (finding,) = self.check(faulty("-g"), "twice", "release")
        self.assertEqual(result.stdout, "")
        first, *middle, summary = result.stderr.splitlines()
        self.assertEqual(first, f"error[double-release]: {finding['message']}")
        self.assertIn(f"{SOURCE}:{LINES['wrapper']}, called from {SOURCE}:{LINES['made']}",
                      result.stderr)
        self.assertEqual(middle[-1], f"  fix: {finding['fix']}")
        self.assertRegex(summary, r"^clrig: device strict, .* launched, 1 finding$")
        self.assertLessEqual({("clReleaseMemObject", str(SOURCE), LINES[name], "main")
                              for name in ("first", "second")},
                             {(call["function"], call["file"], call["line"], call["caller"])
                              for call in finding["calls"]})

    def test_prints_while_the_program_runs_and_counts_later_repeats(self) -> None:
        with subprocess.Popen([CLRIG, "run", faulty("-g"), "twice", "read", "twice", "release"],
                              env=ENVIRONMENT, text=True, stdin=subprocess.PIPE,
                              stderr=subprocess.PIPE) as process:
            assert process.stdin and process.stderr
            self.assertRegex(process.stderr.readline(), r"^error\[double-release\]")
            process.stdin.close()
            self.assertIn(f"\nnote: error[double-release] at {SOURCE}:{LINES['second']} happened 2 "
                          "times in all\n", process.stderr.read())

    def test_caps_a_flood_but_not_the_report(self) -> None:
        result, findings = self.check(faulty("-O0"), "flood", "release")
        self.assertEqual((result.stderr.count("error[leak]"), len(findings)), (25, 30))
        self.assertIn("note: 5 more findings are not shown; --report has them all", result.stderr)

    def test_colours_only_a_terminal(self) -> None:
        for variables in {}, {"NO_COLOR": "1"}, {"TERM": "dumb"}:
            screen, terminal = pty.openpty()
            subprocess.run([CLRIG, "run", faulty("-g"), "twice"], env=ENVIRONMENT | variables,
                           stderr=terminal, timeout=100)
            os.close(terminal)
            shown = b""
            with open(screen, "rb", buffering=0) as file, contextlib.suppress(OSError):
                while chunk := file.read(4096):
                    shown += chunk
            self.assertIn(b"error[double-release]", shown)
            self.assertEqual(b"\033[" in shown, not variables, variables)


class PlacesTest(FindingsTest):
    def leak_in(self, *command: Word, **options: Any) -> tuple[str, Any]:
        result, (finding,) = self.check(*command, "leak", "release", **options)
        return result.stderr, finding["calls"][0]

    def test_any_build_with_debug_information_gives_the_lines(self) -> None:
        for flags in ("-g", "-O2"), ("-g1", "-no-pie"), ("-gdwarf-4", "-gz"):
            with self.subTest(flags):
                call = self.leak_in(faulty(*flags))[1]
                self.assertEqual([(frame["function"], frame["line"]) for frame in call["stack"]],
                                 [("NewBuffer", LINES["wrapper"]), ("main", LINES["leak"])])

    def test_a_bazel_build_gives_paths_in_its_workspace(self) -> None:
        self.assertEqual(self.leak_in(SOURCE.with_suffix(""))[1]["file"], str(SOURCE))

    def test_a_library_on_a_relative_path_gives_its_lines(self) -> None:
        library = compile_to("libfaulty.so", "gcc", "-g", "-shared", "-fPIC", SOURCE)
        compile_to("empty", "gcc", f"-L{SCRATCH}", "-lfaulty")
        call = self.leak_in("env", "-C", SCRATCH, "LD_LIBRARY_PATH=.", "./empty")[1]
        self.assertEqual((call["module"], call["line"]), (str(library.resolve()), LINES["wrapper"]))

    def test_without_debug_information_the_function_and_the_module(self) -> None:
        text, call = self.leak_in(faulty("-O0"))
        self.assertRegex(text, r"NewBuffer \(faulty-O0\+0x\w+\), called from main \(faulty-O0\+")
        self.assertEqual((call["file"], call["line"], call["caller"]), (None, None, "NewBuffer"))
        self.assertRegex(self.leak_in(faulty("-s"))[0], r"clCreateBuffer +faulty-s\+0x\w+\n")

    def test_skips_the_cpp_bindings(self) -> None:
        program = compile_to("bindings", "g++", "-g", "-xc++", "-", input=WITH_BINDINGS)
        call = self.leak_in(program)[1]
        self.assertEqual((call["caller"], call["line"]), ("app::Lose", 4))

    def test_a_member_that_follows_an_inline_function_of_two_files(self) -> None:
        other = SCRATCH / "other.cc"
        other.write_text(SHARED_INLINE + "int Other() { return Shared(); }")
        program = compile_to("two", "g++", "-g", "-xc++", "-", other, input=AFTER_SHARED_INLINE)
        call = self.leak_in(program)[1]
        self.assertEqual((call["caller"], call["line"]), ("App::Lose", 6))

    def test_any_bytes_in_a_name_stay_harmless(self) -> None:
        program = SCRATCH / os.fsdecode(b'a"\033[2J\xff')
        os.link(faulty("-O0"), program)
        text, call = self.leak_in(program)
        self.assertIn(r'(a"\x1b[2J\xff+0x', text)
        self.assertEqual(Path(call["module"]).name, 'a"\033[2J\ufffd')


class VerdictTest(FindingsTest):
    def test_a_clean_run_has_an_empty_report(self) -> None:
        self.assertEqual(self.verdict("release", options=("--strict",)), (0, []))

    def test_a_warning_fails_only_a_strict_run(self) -> None:
        self.assertEqual(self.verdict(), (0, ["warning[leak]"]))
        self.assertEqual(self.verdict(options=("--strict",)), (1, ["warning[leak]"]))
        self.assertIn("2 findings (1 error, 1 warning)", run(faulty("-g"), "twice").stderr)

    def test_findings_outlast_any_end(self) -> None:
        for end in "crash", "quit", "fail":
            self.assertEqual(self.verdict("twice", "release", end), (1, ["error[double-release]"]))
        self.assertEqual(self.verdict("leak", "release", "quit"), (1, ["error[leak]"]))

    def test_a_failed_program_keeps_its_status_and_is_not_told_to_tidy_up(self) -> None:
        self.assertEqual(self.verdict("leak", "fail"), (7, []))
        self.assertEqual(self.verdict("leak", "crash"), (-signal.SIGKILL, []))

    def test_a_global_destructor_may_release(self) -> None:
        self.assertEqual(self.verdict("keep", "release"), (0, []))

    def test_a_child_is_judged_by_its_own_end(self) -> None:
        self.assertEqual(self.verdict("child", "release"), (0, ["warning[leak]"]))
        self.assertEqual(self.verdict("killed-child", "release"), (0, ["warning[not-checked]"]))

    def test_repeats_fold_across_processes(self) -> None:
        findings = self.check("sh", "-c", '"$0" "$@"; "$0" "$@"', faulty("-g"), "twice", "twice",
                              "release")[1]
        self.assertEqual([finding["count"] for finding in findings], [4])

    def test_a_real_driver_is_checked_too(self) -> None:
        self.assertEqual(self.verdict("leak", "release", options=("--backend", "pocl")),
                         (1, ["error[leak]"]))

    def test_no_check_finds_nothing(self) -> None:
        self.assertEqual(self.verdict("twice", options=("--no-check",)), (0, []))
        self.assertEqual(self.verdict("twice", options=("--no-check", "--strict")),
                         (1, ["warning[not-checked]"]))


class FilesTest(FindingsTest):
    def write(self, name: str, text: str) -> Path:
        (SCRATCH / name).write_text(text)
        return SCRATCH / name

    def test_suppressions_leave_the_rest(self) -> None:
        first = ("--suppressions", self.write("a.supp", f"leak faulty.c:{LINES['leak']}"))
        second = ("--suppressions", self.write("b.supp", "lifetime main"))
        actions = ("leak", "twice", "release")
        self.assertEqual(self.verdict(*actions, options=first), (1, ["error[double-release]"]))
        result, findings = self.check(*first, *second, faulty("-g"), *actions)
        self.assertEqual((result.returncode, findings), (0, []))
        self.assertRegex(result.stderr, r"\Aclrig: .*, 0 findings, 2 suppressed\n\Z")

    def test_a_bad_file_is_refused_before_the_program_starts(self) -> None:
        good, bad = self.write("good", "leak *"), self.write("bad", "\nleaks *")
        cases: list[tuple[tuple[Word, ...], str]] = [
            (("--suppressions", bad), f'{bad}:2: "leaks" is not a rule; did you mean "leak"?'),
            (("--suppressions", "absent"), "absent: No such file or directory"),
            (("--report", "absent/r"),
             'cannot write the report "absent/r": No such file or directory'),
            (("--report", "."), 'cannot write the report ".": Is a directory'),
            (("--report", good, "--suppressions", good),
             f'the report would replace the input "{good}"'),
        ]
        for options, message in cases:
            result = run(*options, "echo", "started")
            self.assertEqual((result.returncode, result.stdout, result.stderr),
                             (2, "", f"clrig: {message}\n"))
        self.assertEqual(good.read_text(), "leak *")

    def test_an_option_is_not_taken_for_a_missing_value(self) -> None:
        result = run("--report", "--strict", "echo", "started")
        self.assertEqual((result.returncode, result.stdout), (2, ""))
        self.assertIn("--report: needs a value, not the option --strict", result.stderr)

    def test_a_full_disk_is_named(self) -> None:
        result = run("--report", "/dev/full", "true")
        self.assertEqual(result.returncode, 3)
        self.assertIn('cannot write the report "/dev/full": No space left', result.stderr)


if __name__ == "__main__":
    unittest.main()
