#!/usr/bin/python3
"""Runs `clrig golden` on many cases: choosing them, jobs, JUnit XML and Bazel's protocol."""

import os
import pty
import subprocess
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

CLRIG = Path("tools/cli/clrig").absolute()
SCRATCH = os.environ["TEST_TMPDIR"]
ENVIRONMENT = {"PATH": "/usr/local/bin:/usr/bin:/bin", "POCL_CACHE_DIR": f"{SCRATCH}/pocl"}

KERNELS = r"""
kernel void twice(global int* x) { x[0] *= 2; }
kernel void talk(global int* x) { printf("<%d> ]]> \033[1m \377", x[0]); x[0] *= 2; }
kernel void crash(global int* x) { *(volatile global int*)(size_t)x[0] = 1; }
kernel void spin(global int* x) { while (*(volatile global int*)x) {} }
"""

CASE = """source = "kernels.cl"
buffers.x = {{ type = "int", data = [8] }}
steps = [{{ kernel = "{kernel}", global = 1, args = {{ x = "x" }} }}]
expect.x = [{expected}]
"""

SIBLINGS = """[[cases]]
name = "plain"
[[cases]]
name = "<magic>"
requires = "cl_arm_magic"
"""


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(dir=SCRATCH))
        (self.folder / "kernels.cl").write_text(KERNELS)

    def add(self, *names, kernel="twice", expected=16):
        for name in names:
            (self.folder / f"{name}.golden.toml").write_text(
                CASE.format(kernel=kernel, expected=expected))

    def add_siblings(self, name):
        (self.folder / f"{name}.golden.toml").write_text(
            CASE.format(kernel="twice", expected=16) + SIBLINGS)

    def golden(self, *arguments, **variables):
        return subprocess.run([CLRIG, "golden", *arguments], cwd=self.folder, timeout=250,
                              env=ENVIRONMENT | variables, capture_output=True, encoding="utf-8",
                              errors="replace")

    def listed(self, *arguments, **variables):
        result = self.golden(".", "--list", *arguments, **variables)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return [line[2:].removesuffix(".golden.toml") for line in result.stdout.splitlines()]

    def suite(self):
        return ElementTree.parse(self.folder / "out.xml").find("testsuite")


class Choosing(InFolder):
    def test_filters_add_up_and_exclusions_win(self):
        self.add("blur[3]", "blur_wide", "scan", "scan_wide")
        self.assertEqual(self.listed("--filter", "blur[3]"), ["blur[3]"])
        self.assertEqual(self.listed("--filter", "b*wide", "--filter", "scan."),
                         ["blur_wide", "scan"])
        self.assertEqual(self.listed("--filter", "wide", "--exclude", "blur"), ["scan_wide"])
        self.assertIn("\n2 passed, 0 failed", self.golden(".", "--filter", "scan").stdout)

    def test_a_list_needs_no_driver(self):
        self.add("a")
        self.assertEqual(self.listed("--backend=system", OCL_ICD_VENDORS=str(self.folder)), ["a"])

    def test_shards_are_even_and_hold_each_case_once(self):
        self.add(*"abcdefg")
        for count in 1, 3, 7, 9:
            shards = [self.listed(f"--shard={index + 1}/{count}") for index in range(count)]
            self.assertEqual(sum(shards, []), list("abcdefg"))
            self.assertLessEqual(max(map(len, shards)) - min(map(len, shards)), 1)

    def test_the_cases_of_a_file_have_names_and_share_a_shard(self):
        self.add_siblings("a")
        self.add("b")
        self.assertEqual(self.listed("--filter", "toml:plain"), ["a.golden.toml:plain"])
        self.assertEqual(self.listed("--shard=1/3"),
                         ["a.golden.toml:plain", "a.golden.toml:<magic>"])

    def test_refuses_bad_values(self):
        self.add("a")
        for option, cause in [("--filter=b.g", "leave no case"), ("--jobs=0", "at least 1"),
                              ("--shard=0/2", '"0/2"'), ("--shard=3/2", '"3/2"'),
                              ("--shard=2", '"2"'), ("--shard=x/2", '"x"'),
                              ("--time-limit=soon", '"soon"'),
                              ("--junit=no/out.xml", "No such file")]:
            result = self.golden(".", option)
            self.assertEqual((result.returncode, result.stdout), (2, ""))
            self.assertIn(cause, result.stderr)


class GreenMeansChecked(InFolder):
    def prepend(self, name, line):
        case = self.folder / f"{name}.golden.toml"
        case.write_text(f"{line}\n{case.read_text()}")

    def test_a_run_that_skips_every_case_does_not_pass(self):
        self.add("a", "b")
        self.prepend("a", "requires = 'cl_khr_fp16'")
        self.prepend("b", "queues.main.out_of_order = true")
        result = self.golden(".", "--device=opencl-1.2", "--junit=out.xml")
        self.assertEqual(result.returncode, 2)
        self.assertIn("nothing was checked", result.stderr)
        self.assertIn("the device has no out-of-order queues", result.stdout)
        self.assertTrue(result.stdout.endswith("\n0 passed, 0 failed, 0 invalid, 2 skipped\n"))
        self.assertEqual(self.suite().get("errors"), "1")

    def test_a_skipped_shard_passes_if_another_has_a_case_to_run(self):
        self.add(*"abc")
        for name in "ab":
            self.prepend(name, "requires = 'cl_khr_fp16'")
        result = self.golden(".", "--shard=1/3")
        self.assertEqual(result.returncode, 0)
        self.assertNotIn("c.golden.toml", result.stdout)
        self.assertEqual(self.golden(".", "--shard=1/2", "--exclude=c.golden").returncode, 2)

    def test_a_fault_that_never_fires_fails_a_strict_run(self):
        self.add("a")
        self.assertEqual(self.golden(".", "--fail=clCreateImage:1").returncode, 0)
        self.assertEqual(self.golden(".", "--fail=clCreateImage:1", "--strict").returncode, 1)

    def test_a_build_that_must_fail_passes_a_strict_run(self):
        self.add("c")
        (self.folder / "a.cl").write_text("/*!\n[config]\nexpect_build_fail: true\n!*/\nwrong")
        (self.folder / "b.golden.toml").write_text("source = 'a.cl'\nfails.build = true")
        result = self.golden(".", "--strict", "--jobs=1")
        self.assertTrue(result.stdout.endswith("\n3 passed, 0 failed, 0 invalid\n"), result)

    def test_a_guess_about_a_data_file_is_a_warning(self):
        self.add("a")
        self.prepend("a", "buffers.y = { type = 'int', data = 'y.csv' }")
        (self.folder / "y.csv").write_text("1\n2\n\n4\n")
        result = self.golden(".", "--strict")
        self.assertEqual(result.returncode, 1)
        self.assertIn("warning[not-checked]: y.csv: line 3 was skipped", result.stdout)

    def test_a_full_cache_is_no_source_that_does_not_build(self):
        if subprocess.run(["unshare", "-rm", "true"]).returncode != 0:
            self.skipTest("no small disk can be mounted")
        (self.folder / "a.golden.toml").write_text("source = 'kernels.cl'\nfails.build = true")
        (self.folder / "disk").mkdir()
        fill = "mount -t tmpfs -o size=64k none disk && cat /dev/zero > disk/filler; exec $@"
        for backend in "sim", "pocl":
            result = subprocess.run(
                ["unshare", "-rm", "sh", "-c", fill, "sh", CLRIG, "golden", "--backend", backend,
                 "a.golden.toml"], cwd=self.folder, capture_output=True, encoding="utf-8",
                env=ENVIRONMENT | {"POCL_CACHE_DIR": "disk/cache", "TEST_TMPDIR": SCRATCH})
            self.assertIn("the program builds, but the case expects it not to", result.stdout)

    def test_an_artifact_does_not_replace_the_expected_file(self):
        self.add("a", expected=17)
        self.golden(".", "--artifacts=.")
        (saved,) = self.folder.glob("*.actual.npy")
        before = saved.read_bytes()
        case = self.folder / "a.golden.toml"
        case.write_text(case.read_text().replace("[17]", f"'{saved.name}'").replace("[8]", "[9]"))
        self.assertEqual(self.golden(".", "--artifacts=.").returncode, 1)
        self.assertEqual(saved.read_bytes(), before)

    def test_a_device_older_than_the_runtime_runs_cases(self):
        self.add("a")
        (self.folder / "kernels.cl").write_text("kernel void twice(global int* x) { *x *= 2; }")
        (self.folder / "old.toml").write_text("device.version = 'OpenCL 1.1'")
        self.assertIn("\n1 passed", self.golden(".", "--device=old.toml").stdout)


class Names(InFolder):
    def test_control_characters_are_printed_as_text(self):
        name = r'"x\u001b[2J\n1 passed"'
        case = CASE.format(kernel="twice", expected=17)
        (self.folder / "\x1b[1mwrong.golden.toml").write_text(
            case.replace(".x =", f".{name} =").replace('"x"', name))
        (self.folder / "invalid.golden.toml").write_text(f"{name} = 1\n{case}")
        result = self.golden(".", "--artifacts=left")
        for text in result.stdout, result.stderr:
            self.assertIn(r"x\x1b[2J", text)
            self.assertNotRegex(text, "\x1b|\n1 passed")


class Jobs(InFolder):
    def test_the_output_does_not_depend_on_them(self):
        self.add(*[f"{number}-sound" for number in range(40)])
        self.add("1-talk", "3-talk", kernel="talk")
        self.add("2-wrong", "35-wrong", expected=17)
        self.add("4-invalid", expected="")
        one, many = (self.golden(".", "--artifacts=left", "--jobs", jobs) for jobs in "13")
        self.assertIn("3-talk.golden.toml ... ok\n<8>", one.stdout)
        self.assertTrue(one.stdout.endswith("42 passed, 2 failed, 1 invalid\n"), one)
        self.assertEqual((many.returncode, many.stdout, many.stderr), (2, one.stdout, one.stderr))

    def test_a_crash_fails_only_its_case(self):
        self.add("a", "d")
        self.add("b", "c", "e", kernel="crash")
        for jobs in "12":
            result = self.golden(".", "--backend=pocl", "--jobs", jobs)
            self.assertEqual(result.returncode, 1)
            self.assertIn("c.golden.toml: the case crashed with signal 11", result.stdout)
            self.assertTrue(result.stdout.endswith("2 passed, 3 failed, 0 invalid\n"), result)

    def test_a_case_that_never_ends_is_stopped(self):
        self.add("a", kernel="spin")
        result = self.golden(".", "--backend=pocl", "--time-limit=5")
        self.assertEqual(result.returncode, 1)
        self.assertIn("the case did not end within the --time-limit", result.stdout)

    def test_faults_are_counted_over_all_cases(self):
        self.add(*"abcd")
        result = self.golden(".", "--jobs=4", "--fail=clEnqueueNDRangeKernel:3")
        self.assertIn("c.golden.toml ... FAILED", result.stdout)
        self.assertIn("3 passed, 1 failed", result.stdout)
        self.assertRegex(result.stderr, "^clrig: note: .*clEnqueueNDRangeKernel")

    def test_a_terminal_shows_progress(self):
        self.add("a", "b")
        ours, theirs = pty.openpty()
        result = subprocess.run([CLRIG, "golden", "."], cwd=self.folder, env=ENVIRONMENT,
                                stdout=subprocess.PIPE, stderr=theirs, timeout=250)
        os.write(theirs, b"end")
        shown = b""
        while not shown.endswith(b"end"):
            shown += os.read(ours, 4096)
        self.assertIn(b"[0/2] ./a.golden.toml", shown)
        self.assertTrue(shown.endswith(b"\r\x1b[Kend"), shown)
        self.assertEqual(result.stdout.decode(), self.golden(".").stdout)


class Junit(InFolder):
    def test_has_each_result_with_its_cause(self):
        self.add("a")
        self.add("b", expected=17)
        self.add("c", expected="1.5")
        self.golden(".", "missing", "--junit", "out.xml")
        suite = self.suite()
        self.assertEqual([suite.get(key) for key in ("tests", "failures", "errors", "skipped")],
                         ["4", "1", "2", "0"])
        self.assertEqual(len(suite.find("*[@name='./a.golden.toml']")), 0)
        self.assertEqual([case.get("name") for case in suite.findall("*[error]")],
                         ["missing", "./c.golden.toml"])
        failure = suite.find("*/failure")
        self.assertRegex(failure.get("message"), r'^\./b.golden.toml:4: buffer "x"')
        self.assertIn("expected 17, actual 16", failure.text)

    def test_a_skip_passes_and_says_why(self):
        self.add_siblings("a")
        result = self.golden(".", "--junit", "out.xml")
        self.assertEqual(result.returncode, 0)
        self.assertRegex(result.stdout, r":<magic> \.\.\. skipped\n.* lacks cl_arm_magic\n"
                                        r"1 passed, 0 failed, 0 invalid, 1 skipped\n$")
        self.assertIn("lacks cl_arm_magic", self.suite().find("*/skipped").get("message"))

    def test_text_stays_text(self):
        self.add("<a b=\"c\">&amp;é\t\n\x01\udcff\uffff", kernel="talk")
        self.assertEqual(self.golden(".", "--junit=out.xml", "--schedule=late").returncode, 0)
        (case,) = self.suite()
        self.assertEqual(case.get("name"),
                         './<a b="c">&amp;é\t\n' r"\x01\xff\xef\xbf\xbf.golden.toml")
        self.assertEqual(case.findtext("system-out"), "<8> ]]> \\x1b[1m \\xff\n")

    def test_replaces_only_xml(self):
        self.add("a", "b")
        result = self.golden("--junit", "a.golden.toml", "b.golden.toml")
        self.assertEqual(result.returncode, 2)
        self.assertIn("which is not JUnit XML", result.stderr)
        self.assertIn("kernels.cl", (self.folder / "a.golden.toml").read_text())
        (self.folder / "pom.xml").write_text("<?xml version='1.0'?>\n<project/>")
        self.assertEqual(self.golden(".", "--junit=pom.xml").returncode, 2)
        self.assertIn("<project/>", (self.folder / "pom.xml").read_text())
        for _ in range(2):
            self.assertEqual(self.golden(".", "--junit=twice.xml").returncode, 0)
        self.assertEqual(self.golden(".", "--junit=out.xml", "--report=out.xml").returncode, 2)

    def test_a_run_that_cannot_start_leaves_no_old_results(self):
        self.add("a")
        (self.folder / "out.xml").write_text("<testsuites/>")
        result = self.golden(".", "--junit=out.xml", "--backend=system",
                             OCL_ICD_VENDORS=str(self.folder))
        self.assertEqual(result.returncode, 3)
        self.assertFalse((self.folder / "out.xml").exists())
        for option, stays in ("--list", True), ("--device=none", False), ("--jobs=0", False):
            (self.folder / "out.xml").write_text("<testsuites/>")
            self.golden(".", "--junit=out.xml", option)
            self.assertEqual((self.folder / "out.xml").exists(), stays, option)


class Bazel(InFolder):
    PROTOCOL = {"TEST_TOTAL_SHARDS": "2", "TEST_SHARD_INDEX": "1", "TESTBRIDGE_TEST_ONLY": "wide",
                "TEST_SHARD_STATUS_FILE": "status", "XML_OUTPUT_FILE": "out.xml"}

    def setUp(self):
        super().setUp()
        self.add("a_wide", "b_wide", "c", "d")

    def test_is_followed_on_request(self):
        self.assertEqual(self.golden(".", "--bazel", **self.PROTOCOL).returncode, 0)
        self.assertEqual([case.get("name") for case in self.suite()], ["./b_wide.golden.toml"])
        self.assertTrue((self.folder / "status").exists())

    def test_is_otherwise_left_to_the_test_that_runs_the_command(self):
        self.assertIn("4 passed", self.golden(".", **self.PROTOCOL).stdout)
        self.assertFalse((self.folder / "status").exists() or (self.folder / "out.xml").exists())

    def test_a_filter_that_is_meant_for_another_test_passes(self):
        result = self.golden(".", "--bazel", **self.PROTOCOL | {"TESTBRIDGE_TEST_ONLY": "Queue.*"})
        self.assertEqual((result.returncode, self.suite().get("tests")), (0, "0"))

    def test_a_shard_that_does_not_exist_is_refused(self):
        result = self.golden(".", "--bazel", **self.PROTOCOL | {"TEST_SHARD_INDEX": "2"})
        self.assertEqual(result.returncode, 2)
        self.assertIn("TEST_SHARD_INDEX", result.stderr)


if __name__ == "__main__":
    unittest.main()
