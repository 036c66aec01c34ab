#!/usr/bin/python3
"""Uses --coverage and --clrig_coverage as a user does."""

import os
import sys
import tempfile
import unittest
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

sys.path.insert(0, "tests/support")
from clrig_command import CLRIG, SCRATCH, Result, count, execute  # noqa: E402

HOST = Path("tests/tools/cli/scripted").absolute()
TESTS = Path("tests/fakes/gtest/specimen").absolute()

# For eight work-items. A line's comment has its count, and then those of each branch's ways.
HEADER = """#pragma once
inline int halve(int v) {                 // 28
  if (v < 2)                              // 28 10/18
    return 2;                             // 10
  return v > 5 ? v / 2 : v;               // 18 8/10
}
static int never(int a) { return a; }     // 0
"""
SOURCE = """#include "h.h"
#define TWICE(x) if (x == 1) ++n; if (x > 2) ++n;
__attribute__((overloadable)) int one(int a) { return 1; }    // 5
__attribute__((overloadable)) int one(float a) { return 1; }  // 0
void bump(global int* out, int g) {       // 8
  if (g == 0)                             // 8 1/7
    return;                               // 1
  out[g] += 1;                            // 7
}
kernel void all(global int* out) {        // 8
  int g = get_global_id(0);               // 8
  local int tile[4];
  int n = 0;                              // 8
  for (int i = 0; i < 4; ++i)             // 40 32/8
    if (i > 100)                          // 32 0/32
      break;                              // 0
  for (int i = 0; i < 4; ++i)             // 40 32/8
    if (i > 100)                          // 32 0/32
      ++n;                                // 0
  for (int i = 0; i < 4; ++i) {           // 36 30/6
    int u = i * 2;                        // 30
    if (u == 2) {                         // 30 8/22
      continue;                           // 8
    } else if (u == 4 &&                  // 22 8/14
               g > 5) {                   // 8 2/6
      break;                              // 2
    } else {
      n += halve(u);                      // 20
    }
  }
  switch (g) {                            // 8 2/1/0/5
    case 0:
    case 1:
      n += 1;                             // 2
    case 2:
      n += 2;                             // 3
      break;                              // 3
    case 100:
      n = 0;                              // 0
    default:
      n += one(3);                        // 5
  }
  tile[get_local_id(0)] = n;              // 8
  barrier(CLK_LOCAL_MEM_FENCE);           // 8
  TWICE(g)                                // 8 1/7 5/3
  out[g] = tile[0] + halve(g)             // 8
           + (int)sqrt(4.0f);             // 8
  bump(out, g);                           // 8
}
kernel void idle(global int* out) {       // 0
  if (out[0]) out[1] = 2;                 // 0 -/-
}
"""
SMALL = """kernel void k(global int* out) {
  if (get_global_id(0) < 3)
    out[get_global_id(0)] = 1;
}
"""
CASE = """source = "{}"
buffers.out = {{ type = "int", data = [0, 0, 0, 0] }}
steps = [{{ kernel = "k", global = [4], args = {{ out = "out" }} }}]
expect.out = {{ data = [1, 1, 1, 0] }}
"""
BUILD_SMALL = ("build", "k.cl", "")
LAUNCH_SMALL = ("launch", "k", "4", "2")


@dataclass
class Covered:
    lines: dict[int, int] = field(default_factory=dict)
    functions: dict[str, int] = field(default_factory=dict)
    branches: dict[int, dict[str, list[str]]] = field(default_factory=dict)

    def comments(self) -> dict[int, str]:
        return {line: " ".join([str(n), *map("/".join, self.branches.get(line, {}).values())])
                for line, n in self.lines.items()}


def comments(text: str) -> dict[int, str]:
    return {i: line.split("// ")[1] for i, line in enumerate(text.splitlines(), 1) if "//" in line}


def small(launches: int) -> dict[int, int]:
    return {1: 4 * launches, 2: 4 * launches, 3: 3 * launches}


class CoverageTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp(dir=SCRATCH)).resolve()
        self.file = self.write("out/k.info", "an earlier run's")
        self.write("k.cl", SMALL)

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode())
        return path

    def clrig(self, verb: str, *words: str | Path, status: int = 0, **options: Any) -> Result:
        result = execute(CLRIG, verb, "--coverage", "out/k.info", *words,
                         cwd=self.folder, **options)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result

    def read(self) -> dict[Path, Covered]:
        """Also holds each record to its totals."""
        files: dict[Path, Covered] = {}
        self.assertEqual(list(self.file.parent.glob(".*")), [])
        for record in self.file.read_text().split("end_of_record\n")[:-1]:
            fields = [line.split(":", 1) for line in record.splitlines()]
            covered = files[Path(dict(fields)["SF"])] = Covered()
            for kind, words in ((kind, text.split(",")) for kind, text in fields):
                if kind == "DA":
                    covered.lines[int(words[0])] = int(words[1])
                if kind == "FNDA":
                    covered.functions[words[1]] = int(words[0])
                if kind == "BRDA":
                    ways = covered.branches.setdefault(int(words[0]), {}).setdefault(words[1], [])
                    self.assertEqual(int(words[2]), len(ways))
                    ways.append(words[3])
            taken = [way not in "0-" for line in covered.branches.values()
                     for ways in line.values() for way in ways]
            for kind, counts in (("L", list(covered.lines.values())), ("BR", taken),
                                 ("FN", list(covered.functions.values()))):
                self.assertEqual((dict(fields)[kind + "F"], dict(fields)[kind + "H"]),
                                 (str(len(counts)), str(sum(map(bool, counts)))))
        return files

    def by_text(self) -> dict[str, Covered]:
        return {path.read_bytes().decode(): covered for path, covered in self.read().items()}

    def only_lines(self) -> dict[int, int]:
        (covered,) = self.read().values()
        return covered.lines


class Counts(CoverageTest):
    def test_lines_functions_and_branches_with_any_options(self) -> None:
        header = self.write("my headers/h.h", HEADER)
        self.write("all.cl", SOURCE)
        steps = ("build", "all.cl", '-I "my headers"', "launch", "all", "8", "4", "time")
        plain = execute(CLRIG, "run", HOST, *steps, cwd=self.folder).stdout
        for options in ([], ["--no-check"], ["--all-cores"], ["--schedule", "5"],
                        ["--device", "nvidia-h100"]):
            with self.subTest(options):
                self.assertEqual(self.clrig("run", *options, HOST, *steps).stdout, plain)
                (saved,) = self.file.parent.glob("*.cl")
                self.assertEqual(saved.read_text(), SOURCE)
                files = self.read()
                self.assertEqual(set(files), {header, saved})
                self.assertEqual(files[header].comments(), comments(HEADER))
                self.assertEqual(files[saved].comments(), comments(SOURCE))
                self.assertEqual(files[header].functions, {"halve": 28, "never": 0})
                self.assertEqual(files[saved].functions,
                                 {"one@3": 5, "one@4": 0, "bump": 8, "all": 8, "idle": 0})

    def test_add_up_over_launches_builds_and_processes(self) -> None:
        self.clrig("run", "sh", "-c", '"$@" && "$@"', "sh", HOST, "fork", *BUILD_SMALL,
                   *LAUNCH_SMALL, *LAUNCH_SMALL, "build", "k.cl", "-DOTHER", *LAUNCH_SMALL)
        self.assertEqual(self.only_lines(), small(2 * 2 * 3))

    def test_no_thread_loses_one(self) -> None:
        self.clrig("run", "--all-cores", HOST, *BUILD_SMALL, "launch", "k", "1048576", "64")
        self.assertEqual(self.only_lines(), {1: 1 << 20, 2: 1 << 20, 3: 3})

    def test_explore_and_sweep_add_up_their_runs(self) -> None:
        runs = count(self.clrig("explore", HOST, *BUILD_SMALL, *LAUNCH_SMALL), "runs")
        self.assertEqual(self.only_lines(), small(runs))
        self.file.unlink()
        self.clrig("sweep", HOST, *BUILD_SMALL, *LAUNCH_SMALL, status=1)
        self.assertGreater(self.only_lines()[1], 8)

    def test_outlast_a_crash_of_the_host(self) -> None:
        execute(CLRIG, "run", "--coverage", self.file, HOST, *BUILD_SMALL, *LAUNCH_SMALL, "abort",
                cwd=self.folder)
        self.assertEqual(self.only_lines(), small(1))

    def test_go_on_after_a_kernel_has_ended_the_engine(self) -> None:
        self.write("k.cl", SMALL + "kernel void spin(global volatile int* x) { while (!*x) {} }")
        self.clrig("run", "--no-check", "--kernel-time-limit", "0.2", HOST, *BUILD_SMALL,
                   *LAUNCH_SMALL, "launch", "spin", "1", "1", *LAUNCH_SMALL)
        self.assertEqual(self.only_lines(), small(2) | {5: 0})


class Sources(CoverageTest):
    def test_each_linked_part_is_its_own(self) -> None:
        first = "int f(int);\nkernel void k(global int* out) { out[get_global_id(0)] = f(1); }"
        second = "\r\nint f(int a) { return a; }\r\nstatic int unused(void) { return 1; }\r\n"
        self.clrig("run", HOST, "link", self.write("a.cl", first), self.write("b.cl", second),
                   *LAUNCH_SMALL)
        self.assertEqual({text: covered.lines for text, covered in self.by_text().items()},
                         {first: {2: 4}, second: {2: 4, 3: 0}})

    def test_a_binary_counts_as_its_source_even_if_it_never_runs(self) -> None:
        self.clrig("run", HOST, *BUILD_SMALL, "save", "k.bin")
        built = self.read()
        self.assertEqual(self.only_lines(), small(0))
        self.clrig("run", HOST, "load", "k.bin")
        self.assertEqual(self.read(), built)
        self.clrig("run", HOST, "load", "k.bin", *LAUNCH_SMALL)
        self.assertEqual(self.by_text()[SMALL].lines, small(1))

    def test_a_named_file_appears_only_while_it_has_the_text(self) -> None:
        for text in ('#line 1 "k.cl"\n' + SMALL, '#include "k.cl"',
                     '#define NAME "k.cl"\n#include NAME'):
            with self.subTest(text):
                steps = (HOST, "build", self.write("main.cl", text), "", *LAUNCH_SMALL)
                real = self.write("k.cl", SMALL)
                self.clrig("run", *steps)
                self.assertEqual(list(self.read()), [real])
                self.assertEqual(self.only_lines(), small(1))
                self.clrig("run", "sh", "-c", '"$@"; echo changed >k.cl', "sh", *steps)
                (copy,) = self.read()
                self.assertEqual((copy.parent, copy.read_text()), (self.file.parent, SMALL))

    def test_odd_names_stay_valid(self) -> None:
        for name, is_kept in ("a,b: <é>&/k.cl", True), ("a\nSF:b/k.cl", False), ("k.cl ", False):
            with self.subTest(name):
                real = self.write(name, SMALL)
                (self.folder / "link.h").unlink(missing_ok=True)
                (self.folder / "link.h").symlink_to(real)
                self.clrig("run", HOST, "build", self.write("main.cl", '#include "link.h"'), "")
                (path,) = self.read()
                self.assertEqual(path.parent, real.parent if is_kept else self.file.parent)
                self.assertEqual(path.read_text(), SMALL)

    def test_golden_cases_name_their_own_files(self) -> None:
        typed = SMALL.replace("kernel void k(global int", "typedef int T; kernel void k(global T")
        sources = [self.write("a/k.cl", SMALL), self.write("b c/k.cl", SMALL),
                   self.write("typed.cl", typed)]
        self.write("a/k.golden.toml", CASE.format("k.cl"))
        self.write("a/typed.golden.toml", CASE.format("../typed.cl"))
        self.write("b c/k.golden.toml", CASE.format("k.cl"))
        for options, runs in (["--jobs", "1"], 3), (["--jobs", "2", "--schedule", "eager"], 1):
            self.clrig("golden", *options, "a", "b c")
            self.assertEqual({path: covered.lines for path, covered in self.read().items()},
                             {source: small(runs) for source in sources})
        self.assertEqual(os.listdir(self.file.parent), ["k.info"])

    def test_a_test_of_piglits_is_its_own_source(self) -> None:
        test = self.write("p.cl", SMALL + "/*!\n[config]\nname: p\n[test]\nkernel_name: k\n"
                          "global_size: 4 0 0\narg_out: 0 buffer int[3] 1 1 1\n!*/\n")
        self.clrig("golden", "--schedule", "late", test)
        self.assertEqual({path: each.lines for path, each in self.read().items()}, {test: small(1)})


class TheFile(CoverageTest):
    def test_a_bad_one_is_refused_before_the_run(self) -> None:
        for words, cause in [(["absent/k.info"], "No such file"), (["out"], "plain file"),
                             (["/dev/stdout"], "plain file"), (["k.cl"], "not in lcov's format"),
                             (["x", "--report", "./x"], "same file"),
                             (["x", "--backend", "pocl"], "needs --backend sim")]:
            with self.subTest(cause):
                result = execute(CLRIG, "run", "--coverage", *words, "echo", "ran", cwd=self.folder)
                self.assertEqual((result.returncode, result.stdout), (2, ""))
                self.assertIn(cause, result.stderr)
        self.assertEqual(sorted(os.listdir(self.folder)), ["k.cl", "out"])
        self.assertEqual((self.folder / "k.cl").read_text(), SMALL)

    def test_stays_unless_something_runs(self) -> None:
        result = execute(CLRIG, "run", "--coverage", self.file, "./absent")
        self.assertNotEqual(result.returncode, 0)
        self.assertEqual(self.file.read_text(), "an earlier run's")
        self.clrig("run", "true")
        self.assertEqual(self.read(), {})

    def test_a_failure_to_write_it_fails_the_run(self) -> None:
        result = self.clrig("run", "rm", "-r", "out", status=3)
        self.assertIn("cannot write the coverage", result.stderr)


class TestPrograms(CoverageTest):
    def run_tests(self, name: str, *flags: str, **variables: str) -> Result:
        return execute(TESTS, f"--gtest_filter=Coverage.{name}", *flags, env=variables)

    def test_a_flag_or_a_variable_counts_all_rigs(self) -> None:
        self.assertEqual(self.run_tests("Twice", f"--clrig_coverage={self.file}").returncode, 0)
        self.assertEqual(self.only_lines(), small(2))
        self.run_tests("Twice", "--gtest_repeat=2", CLRIG_COVERAGE=str(self.file))
        self.assertEqual(self.only_lines(), small(4))

    def test_children_count_too(self) -> None:
        for style in "fast", "threadsafe":
            result = self.run_tests("InAChild", f"--clrig_coverage={self.file}",
                                    f"--gtest_death_test_style={style}")
            self.assertEqual(result.returncode, 0, result.stdout)
            self.assertEqual(self.only_lines(), small(2))

    def test_a_crash_keeps_what_has_run(self) -> None:
        self.assertLess(self.run_tests("Crashes", f"--clrig_coverage={self.file}").returncode, 0)
        self.assertEqual(self.only_lines(), small(1))

    def test_a_bad_file_is_refused_before_the_tests(self) -> None:
        result = self.run_tests("Twice", "--clrig_coverage=absent/k.info")
        self.assertEqual((result.returncode, result.stdout), (1, ""))
        self.assertIn('cannot write the coverage "absent/k.info"', result.stderr)


if __name__ == "__main__":
    unittest.main()
