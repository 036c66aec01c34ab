#!/usr/bin/python3
"""Runs `clrig golden` and the GoogleTest adapter as a user does."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np

CLRIG = Path("tools/cli/clrig").absolute()
CASES_AS_TESTS = Path("tests/tools/golden/cases_as_tests").absolute()
SHIPPED = Path("testdata/golden").absolute()
CLINFO = Path("testdata/devices/nvidia-h100.clinfo.txt").absolute()
SCRATCH = os.environ["TEST_TMPDIR"]
ENVIRONMENT = {"PATH": "/usr/local/bin:/usr/bin:/bin", "POCL_CACHE_DIR": f"{SCRATCH}/pocl"}

ROUND_TRIP = """source = "saxpy.cl"
buffers.x = {{ type = {type}, data = "{name}.npy" }}
steps = [{{ read = "x" }}]
expect.x = {values}
"""

# The values come out right in either order.
RACE = """source = "saxpy.cl"
queues = ["first", "second"]
buffers.x = { type = "int", data = [1], upload = true }
steps = [
  { write = "x", queue = "first" },
  { read = "x", queue = "second" },
]
expect.x = [1]
"""


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(dir=SCRATCH))

    def run_in_folder(self, *command, **variables):
        return subprocess.run(command, cwd=self.folder, env=ENVIRONMENT | variables, timeout=250,
                              capture_output=True, encoding="utf-8")

    def golden(self, *arguments, **variables):
        return self.run_in_folder(CLRIG, "golden", *arguments, **variables)

    def copy_saxpy(self, name, old="", new=""):
        case = shutil.copytree(SHIPPED / "saxpy", self.folder / name) / "saxpy.golden.toml"
        text = case.read_text().replace(old, new)
        case.unlink()
        case.write_text(text)
        return case


class Command(InFolder):
    def test_passes_and_names_the_device(self):
        self.copy_saxpy("good")
        for options in [], ["--backend", "pocl"], ["--backend=system"]:
            result = self.golden("good", *options)
            device, *rest = result.stdout.splitlines()
            self.assertRegex(device, r'^platform ".+", device ".+"$')
            self.assertEqual(rest, ["good/saxpy.golden.toml ... ok",
                                    "1 passed, 0 failed, 0 invalid"])
            self.assertEqual((result.returncode, result.stderr), (0, ""))

    def test_a_mismatch_exits_1(self):
        self.copy_saxpy("saxpy", "a = 2.0", "a = 2.5")
        result = self.golden("saxpy", "--artifacts", "out")
        self.assertEqual(result.returncode, 1)
        self.assertIn("4 of 4 values differ", result.stdout)

    def test_the_simulator_is_the_default_and_takes_a_device_and_a_schedule(self):
        self.copy_saxpy("good")
        self.assertIn('platform "clrig"', self.golden("good").stdout)
        result = self.golden("good", "--device", CLINFO, "--schedule", "7", "--all-cores")
        self.assertEqual(result.returncode, 0, result.stdout)
        self.assertIn("H100", result.stdout)
        self.assertRegex(result.stderr, r"(?m)^clrig: device .*cl_nv_")

    def test_a_kernel_that_overruns_fails_its_case_and_not_the_next(self):
        self.copy_saxpy("a", "global = [4]", "global = [4096]")
        self.copy_saxpy("b")
        result = self.golden("a", "b")
        self.assertEqual(result.returncode, 1)
        self.assertIn('wrote at byte 16 of argument 2 ("y")', result.stdout)
        self.assertIn("b/saxpy.golden.toml ... ok", result.stdout)

    def test_a_bad_case_exits_2_and_does_not_stop_the_others(self):
        self.copy_saxpy("a", "global", "globl")
        self.copy_saxpy("b", "a = 2.0", "a = 2.5")
        self.copy_saxpy("c")
        result = self.golden("a", "missing", "b", "c/saxpy.golden.toml")
        self.assertEqual(result.returncode, 2)
        self.assertEqual(result.stderr,
                         "clrig: missing: No such file or directory\n"
                         'a/saxpy.golden.toml:9: unknown key "globl"; did you mean "global"?\n')
        self.assertTrue(result.stdout.endswith("1 passed, 1 failed, 2 invalid\n"), result.stdout)

    def test_a_kernel_in_place_of_its_case_is_explained(self):
        self.assertIn("name its case file", self.golden(SHIPPED / "saxpy/saxpy.cl").stderr)

    def test_a_misspelt_buffer_of_one_case_is_a_mistake(self):
        case = self.copy_saxpy("a")
        case.write_text(case.read_text() + '[[cases]]\nname = "n"\n'
                        'buffers.xx = { type = "float", count = 4 }')
        self.assertIn('no step uses buffer "xx"', self.golden("a").stderr)

    def test_skipping_every_case_is_a_failing_test(self):
        for name in "ab":
            self.copy_saxpy(name, "source =", "requires = 'cl_khr_d3d10_sharing'\nsource =")
        result = self.run_in_folder(CASES_AS_TESTS, ".")
        self.assertEqual(result.returncode, 1)
        self.assertIn("every case was skipped", result.stdout)
        self.assertEqual(self.run_in_folder(CASES_AS_TESTS, ".", "--gtest_filter=*.b/*").returncode,
                         0)
        self.copy_saxpy("c")
        self.assertEqual(self.run_in_folder(CASES_AS_TESTS, ".").returncode, 0)

    def test_finding_no_case_is_a_failure(self):
        (self.folder / "._saxpy.golden.toml").write_bytes(b"\0\5\26\7")
        result = self.golden(".")
        self.assertEqual((result.returncode, result.stderr),
                         (2, "clrig: .: no *.golden.toml file is in or below this folder\n"))

    def test_wrong_usage_exits_2(self):
        for arguments, cause in [([], "name a verb"), (["gold"], '"gold" is not a verb'),
                                 (["golden"], "PATH is required"),
                                 (["golden", ".", "--fast"], "--fast"),
                                 (["golden", ".", "--backend", "cuda"], "cuda not in"),
                                 (["golden", SHIPPED, "--device", "abacus"], "abacus"),
                                 (["golden", SHIPPED, "--schedule", "soon"], '"soon"'),
                                 (["golden", SHIPPED, "--kernel-time-limit", "nan"], '"nan"'),
                                 (["golden", SHIPPED, "--backend=pocl", "--schedule=1"],
                                  "--schedule needs --backend sim")]:
            result = self.run_in_folder(CLRIG, *arguments)
            self.assertEqual((result.returncode, result.stdout), (2, ""))
            self.assertIn(cause, result.stderr)

    def test_help_has_an_example(self):
        result = self.golden("--help")
        self.assertEqual(result.returncode, 0)
        self.assertIn("Usage: clrig golden [OPTIONS] PATH...", result.stdout)
        self.assertIn("Example:\n  clrig golden --junit results.xml", result.stdout)

    def test_a_machine_without_a_driver_exits_3(self):
        self.copy_saxpy("good")
        result = self.golden("good", "--backend", "system", OCL_ICD_VENDORS=str(self.folder))
        self.assertEqual(result.returncode, 3)
        self.assertIn("no OpenCL platform is installed", result.stderr)
        result = self.golden("good", CLRIG_POCL_LIBRARY=str(self.folder / "libpocl.so"))
        self.assertEqual(result.returncode, 3)
        self.assertIn("POCL is missing", result.stderr)


class Findings(InFolder):
    def setUp(self):
        super().setUp()
        shutil.copy(SHIPPED / "saxpy/saxpy.cl", self.folder)
        (self.folder / "race.golden.toml").write_text(RACE)
        (self.folder / "known").write_text("read-write-race race.golden.toml:6")

    def test_an_error_fails_the_case_and_names_its_lines(self):
        self.copy_saxpy("sound")
        result = self.golden("race.golden.toml", "sound", "--report", "report.json")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stdout, r"\.\.\. FAILED\nerror\[read-write-race\]")
        self.assertRegex(result.stdout, r"clEnqueueWriteBuffer +on queue 1 +race.golden.toml:5\n")
        self.assertEqual(result.stdout.splitlines()[-1], "1 passed, 1 failed, 0 invalid; 1 finding")
        (finding,) = json.loads((self.folder / "report.json").read_text())["findings"]
        self.assertEqual([(call["file"], call["line"]) for call in finding["calls"]],
                         [("race.golden.toml", 5), ("race.golden.toml", 6)])

    def test_a_finding_names_the_cases_own_buffer_and_queues_whatever_ran_before(self):
        self.copy_saxpy("earlier")
        result = self.golden("earlier", "race.golden.toml", "--jobs", "1")
        self.assertRegex(result.stdout, r'(?s)earlier.*\n  buffer "x", bytes 0\.\.4\n'
                         r".*WriteBuffer +on queue 1 .*ReadBuffer +on queue 2 ")

    def test_the_report_never_replaces_a_case(self):
        self.copy_saxpy("sound")
        result = self.golden("--report", "race.golden.toml", "sound")
        self.assertEqual(result.returncode, 2)
        self.assertEqual((self.folder / "race.golden.toml").read_text(), RACE)

    def test_can_be_suppressed_or_turned_off(self):
        result = self.golden(".", "--suppressions", "known")
        self.assertEqual(result.stdout.splitlines()[-1],
                         "1 passed, 0 failed, 0 invalid; 0 findings, 1 suppressed")
        self.assertEqual(self.golden(".", "--no-check").returncode, 0)

    def write_launches(self, name, head, *launches):
        steps = ",".join(f'{{ kernel = "saxpy", {launch} }}' for launch in launches)
        steps = steps.replace("ARGS", 'args = [1, "x", "y"]').replace("},{", "},\n{")
        (self.folder / name).write_text(f"""source = "saxpy.cl"
{head}
buffers.x = {{ type = "float", data = [1, 2] }}
buffers.y = {{ type = "float", count = 2 }}
steps = [{steps}]
""")

    def test_a_refusal_is_not_held_against_the_next_case(self):
        self.write_launches("a.toml", "fails.code = -54", "global = 2, ARGS, name = 'fine'",
                            "global = 2, local = 3, ARGS")
        self.write_launches("b.toml", "expect.y = [1, 2]\nrequires = 'cl_khr_gl_event'",
                            "global = 2, ARGS")
        result = self.golden("--strict", "--jobs=1", "a.toml", "b.toml")
        self.assertEqual(result.stdout.splitlines()[-1], "1 passed, 0 failed, 0 invalid, 1 skipped")

    def test_an_expected_code_excuses_only_its_own_step(self):
        self.write_launches("a.toml", "fails.code = -54", "global = 64, ARGS, name = 'wild'",
                            "global = 2, local = 3, ARGS")
        result = self.golden("a.toml")
        self.assertEqual(result.returncode, 1)
        self.assertIn("error[kernel-out-of-bounds]", result.stdout)

    def test_an_undefined_value_fails_a_case_whose_values_match(self):
        (self.folder / "scale.cl").write_text(
            "kernel void scale(global float* y) {\n  y[0] = fmin(fabs(y[0]), 0.0f);\n}\n")
        for upload, status in ("true", 0), ("false", 1):
            (self.folder / "a.toml").write_text(f"""source = "scale.cl"
buffers.y = {{ type = "float", count = 1, upload = {upload} }}
steps = [{{ kernel = "scale", global = 1, args = ["y"] }}]
expect.y = [0]
""")
            result = self.golden("a.toml")
            self.assertEqual(result.returncode, status, result.stdout)
        self.assertRegex(result.stdout, r"(?s)error\[uninitialized-memory\].*stored by +scale.cl:2"
                                        r".*created by +clCreateBuffer +a.toml:2")

    def test_a_bug_inside_the_kernel_fails_the_case_and_a_warning_only_if_strict(self):
        (self.folder / "inside.toml").write_text("""source = "inside.cl"
buffers.x = { type = "int", data = [0, 0] }
steps = [{ kernel = "k", global = 2, local = 2, args = ["x"] }, { read = "x" }]
expect.x = [2, 0]
""")
        count = "atomic_inc(x);"
        for body, finding in [
            ("x[0] += 1;", "error[work-item-race]"),
            (count + "if (get_local_id(0)) barrier(0);", "error[barrier-divergence]"),
            (count + "local int t; async_work_group_copy(&t, x + 1, 1, 0);",
             "error[async-copy-not-waited]"),
            ("int n; do n = *x; while (atomic_cmpxchg(x, n, n + 1) != n);",
             "warning[work-item-race]"),
        ]:
            (self.folder / "inside.cl").write_text(f"kernel void k(global int* x) {{\n{body}\n}}")
            result = self.golden("inside.toml")
            self.assertRegex(result.stdout, rf"(?s){re.escape(finding)}.* inside\.cl:2 ")
            self.assertEqual(result.returncode, int(finding.startswith("error")), result.stdout)
            self.assertEqual(self.golden("inside.toml", "--strict").returncode, 1)

    def test_a_suppressed_race_still_meets_every_schedule(self):
        (self.folder / "known").write_text("ordering *")
        for values in "[1]", "[2]":
            (self.folder / "race.golden.toml").write_text(
                RACE.replace('write = "x"', 'write = "x", data = [2]')
                .replace("expect.x = [1]", f"expect.x = {values}"))
            for more in [], ["--timeline=run.json"]:
                result = self.golden(".", "--suppressions", "known", *more)
                self.assertIn("the outcome is another with --schedule", result.stdout)

    def test_the_shipped_cases_have_none(self):
        result = self.golden(SHIPPED, "--strict")
        self.assertEqual(result.returncode, 0, result.stdout)

    def test_fails_the_case_as_a_test_too(self):
        result = self.run_in_folder(CASES_AS_TESTS, ".")
        self.assertRegex(result.stdout, r"race.golden.toml:6: Failure\n.*\nerror\[read-write-race")
        for variables in {"CLRIG_SUPPRESSIONS": "known"}, {"CLRIG_NO_CHECK": "1"}:
            self.assertEqual(self.run_in_folder(CASES_AS_TESTS, ".", **variables).returncode, 0)


class FilesAsSaved(InFolder):
    def test_windows_text_in_a_folder_with_an_odd_name(self):
        name = "[mes données, {1}]"
        case = self.copy_saxpy(name)
        for path in case, case.with_name("saxpy.cl"):
            text = path.read_text()
            path.unlink()
            path.write_text(text, encoding="utf-8-sig", newline="\r\n")
        result = self.golden(name)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn(f"{name}/saxpy.golden.toml ... ok", result.stdout)

    def test_a_header_in_a_folder_with_a_space_or_a_quote(self):
        kernel = self.copy_saxpy('my "kernels"').with_name("saxpy.cl")
        kernel.rename(kernel.with_name("real.h"))
        kernel.write_text('#include "real.h"')
        for backend in "sim", "pocl":
            self.assertEqual(self.golden(".", "--backend", backend).returncode, 0, backend)

    def test_axes_that_contradict_the_buffer_are_refused(self):
        shutil.copy(SHIPPED / "saxpy/saxpy.cl", self.folder)
        for shape, type, cause in [
                ((3, 4), '"int", shape = [4, 3]', "shape [3, 4], but the buffer"),
                ((4, 3), '"int4"', "the rows have 3 values, but int4 has 4"),
                ((2, 6), '"int", shape = [4, 3]', "")]:
            np.save(self.folder / "x.npy", np.zeros(shape))
            (self.folder / "a.golden.toml").write_text(
                ROUND_TRIP.format(type=type, name="x", values="{ fill = 0 }"))
            result = self.golden(".")
            self.assertEqual(result.returncode, 2 if cause else 0, result.stderr)
            self.assertIn(cause, result.stderr)

    def test_each_form_of_npy_gives_the_same_values(self):
        shutil.copy(SHIPPED / "saxpy/saxpy.cl", self.folder)
        values = np.arange(24).reshape(2, 4, 3)
        forms = [(values.astype(order + code), None) for order in "<>"
                 for code in "i1 u1 i2 u2 i4 u4 i8 u8 f2 f4 f8".split()]
        forms += [(values, (major, 0)) for major in (1, 2, 3)]
        forms += [(np.asfortranarray(values), None), (values.ravel(), None), (values > 9, None)]
        for name, (array, version) in enumerate(forms):
            with open(self.folder / f"{name}.npy", "wb") as file:
                np.lib.format.write_array(file, array, version)
            for type in "float", "short3":
                (self.folder / f"{name}-{type}.golden.toml").write_text(ROUND_TRIP.format(
                    type=repr(type), name=name, values=array.astype(int).ravel().tolist()))
        result = self.golden(".")
        self.assertEqual(result.stdout.splitlines()[-1],
                         f"{2 * len(forms)} passed, 0 failed, 0 invalid", result)


class Adapter(InFolder):
    def test_each_case_is_a_test_that_can_fail(self):
        self.copy_saxpy("cases/a-b")
        self.copy_saxpy("cases/a_b", "a = 2.0", "a = 2.5")
        self.copy_saxpy("cases/c", "global", "globl")
        result = self.run_in_folder(CASES_AS_TESTS, "cases/")
        self.assertEqual(result.returncode, 1)
        self.assertEqual(re.findall(r"\[ +(OK|FAILED) +\] (\S+) \(", result.stdout),
                         [("OK", "Kernels.a_b/saxpy"), ("FAILED", "Kernels.a_b/saxpy_"),
                          ("FAILED", "Kernels.c/saxpy")])
        self.assertRegex(result.stdout, r'a_b/saxpy.golden.toml:13: Failure\n.*\nbuffer "y": 4 of')

    def test_finding_no_case_is_a_failing_test(self):
        result = self.run_in_folder(CASES_AS_TESTS, ".")
        self.assertEqual(result.returncode, 1)
        self.assertIn(".: no *.golden.toml file is in or below this folder", result.stdout)


class ShippedData(InFolder):
    def test_the_numpy_script_reproduces_it_and_notices_a_change(self):
        script = shutil.copytree(SHIPPED, self.folder / "golden") / "make_data.py"
        result = self.run_in_folder(script, "--check")
        self.assertEqual(result.returncode, 0, result)

        bins = script.with_name("histogram") / "bins.npy"
        changed = np.load(bins) + 1
        bins.unlink()
        np.save(bins, changed)
        result = self.run_in_folder(script, "--check")
        self.assertEqual((result.returncode, result.stdout),
                         (1, f"{bins}: differs from what this script gives\n"))


if __name__ == "__main__":
    unittest.main()
