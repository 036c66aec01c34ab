#!/usr/bin/python3
"""Adopting clrig in an old project: --write-suppressions, kept objects and dependencies."""

import json
import shutil
import sys
import unittest

sys.path[:0] = ["tests/support", "tests/tools/cli"]
from clrig_command import Word  # noqa: E402
from project import LEAK, OTHER_LEAK, ProjectTest, launch  # noqa: E402

WRITE = ("--write-suppressions", "known.supp")
READ = ("--suppressions", "known.supp")

LIBRARY = """#include <CL/cl.h>
static void Cache(cl_context context) { clCreateBuffer(context, 0, 4, NULL, NULL); }
static void Plan(cl_context context) { Cache(context); }
static void Prepare(cl_context context) { Plan(context); }
void Transform(cl_context context) { Prepare(context); }
"""


class WritingTest(ProjectTest):
    def setUp(self) -> None:
        super().setUp()
        self.known = self.root / "known.supp"

    def adopt(self, *lines: str, verb: str = "run", flags: tuple[Word, ...] = ()) -> None:
        self.build(*lines, flags=flags)
        self.clrig(1, verb, self.app)
        self.clrig(0, verb, *WRITE, self.app)

    def check(self, status: int, verb: str = "run") -> str:
        return self.clrig(status, verb, *READ, self.app).stderr

    def test_entries_survive_moving_lines_and_a_moved_project(self) -> None:
        kernel = "kernel void k(global int* x) {\n x[1] = 0;\n}"
        self.adopt(LEAK, "Make();", launch(kernel))
        self.build(launch(kernel), "", "\tMake( );", "  " + LEAK, above="// new\n\n")
        self.root = self.root.rename(self.root.with_name("moved"))
        self.app = self.root / "app"
        self.assertRegex(self.check(0), r"\Aclrig: .* 0 findings, 3 suppressed\n\Z")

    def test_a_new_bug_of_the_same_rule_fails(self) -> None:
        self.adopt(LEAK, "Make();")
        for new in OTHER_LEAK, "cl_mem lost = Make();":
            for verb in "run", "explore":
                for lines in (new, LEAK, "Make();"), (LEAK, "Make();", new):
                    with self.subTest(verb=verb, lines=lines):
                        self.build(*lines)
                        text = self.check(1, verb)
                        self.assertIn("1 finding, ", text)
                        self.assertNotIn("matches no finding", text)

    def test_a_copy_of_a_known_line_fails(self) -> None:
        self.adopt(LEAK)
        self.build(LEAK, LEAK)
        line = self.line_of(LEAK)
        self.assertIn(f"the leak at app.c:{line} looks like the one at app.c:{line - 1}, which "
                      "known.supp:3 covers", self.check(1))
        self.clrig(0, "run", *WRITE, *READ, self.app)
        self.check(0)

    def test_a_new_bug_in_place_of_the_old_fails_and_the_entry_is_named(self) -> None:
        self.adopt(LEAK)
        self.build(OTHER_LEAK)
        self.assertRegex(self.check(1), 'known.supp:3: "leak finding:.*" matches no finding')

    def test_a_warning_does_not_cover_an_error(self) -> None:
        self.build(LEAK, end="")
        self.clrig(0, "run", *WRITE, self.app)
        self.clrig(0, "run", "--strict", *READ, self.app)
        self.build(LEAK)
        self.check(1)

    def test_without_the_sources_findings_are_counted(self) -> None:
        self.adopt(LEAK)
        for status, lines in (0, ["", LEAK]), (1, [LEAK, OTHER_LEAK]):
            self.build(*lines)
            self.source.unlink()
            self.check(status)

    def test_without_debug_information_findings_are_counted(self) -> None:
        self.adopt(LEAK, flags=("-g0",))
        for status, lines in (0, ["clReleaseMemObject(Make());", LEAK]), (1, [LEAK, LEAK]):
            self.build(*lines, flags=("-g0",))
            self.check(status)

    def test_a_sweep_and_golden_cases_share_a_file(self) -> None:
        self.adopt(LEAK, verb="sweep")
        shutil.copytree("testdata/formats/v1", self.root / "v1")
        self.clrig(0, "golden", *WRITE, "v1/race.golden.toml")
        self.clrig(0, "golden", *READ, "v1/race.golden.toml")
        self.check(0, "sweep")

    def test_a_file_is_only_added_to_however_it_was_saved(self) -> None:
        self.build(LEAK, "Make();")
        own = "\ufeff# Jürgen's\r\nversion 1\r\nleak Make\r\nleak finding:gone.c"
        for encoding in "utf-8", "utf-16-le", "utf-16-be":
            self.known.write_bytes(own.encode(encoding))
            self.assertIn("1 entry added", self.clrig(0, "run", *WRITE, self.app).stderr)
            written = self.known.read_bytes()
            self.assertTrue(written.decode(encoding).startswith(own + "\r\n#"))
            self.assertIn('known.supp:4: "leak finding:gone.c" matches no', self.check(0))
            self.clrig(0, "run", *WRITE, self.app)
            self.assertEqual(self.known.read_bytes(), written)

    def test_other_work_is_refused_before_the_run(self) -> None:
        self.build(LEAK)
        source = self.source.read_text()
        for words in ([self.source], ["src"], ["absent/known"], ["new", "--report", "new"]):
            result = self.clrig(2, "run", "--write-suppressions", *words, "echo", "started")
            self.assertEqual(result.stdout, "")
        self.assertEqual(self.source.read_text(), source)

    def test_a_damaged_entry_is_refused(self) -> None:
        self.known.write_text("version 2\nleak finding:12ab\n")
        self.assertIn('known.supp:2: "finding:12ab" is not as', self.check(2))

    def test_a_run_that_checked_nothing_stays_a_finding(self) -> None:
        self.clrig(1, "run", "--strict", *WRITE, "true")
        self.clrig(1, "run", "--strict", *READ, "true")


class LeaksTest(ProjectTest):
    def build_with_library(self, *lines: str, end: str, library: str = LIBRARY) -> None:
        folder = self.root / "vcpkg_installed/lib"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "fft.c").write_text(library)
        self.compile("-shared", "-fPIC", "-s", folder / "fft.c", "-o", folder / "libfft.so.2")
        self.build("void Transform(cl_context);", *lines, end=end, flags=(folder / "libfft.so.2",))

    def test_kept_objects_are_summed_in_one_line(self) -> None:
        self.build_with_library(f"for (int i = 0; i < 3; ++i) {LEAK}", "Transform(context);",
                                end="")
        text = self.clrig(0, "run", "--report", "r.json", self.app).stderr
        self.assertEqual(text.splitlines()[:-1], [
            "warning[leak]: 5 objects are kept until exit (1 made by libfft); --report or --strict "
            "says where"])
        findings = json.loads((self.root / "r.json").read_text())["findings"]
        self.assertEqual([(each["count"], each["dependency"]) for each in findings],
                         [(1, None), (3, None), (1, "libfft")])
        self.assertEqual(self.clrig(1, "run", "--strict", self.app).stderr.count("fix:"), 3)

    def test_a_dependencys_leak_names_it_and_the_users_line(self) -> None:
        self.build_with_library("Transform(context);", end="clReleaseContext(context);")
        line = self.line_of("Transform(context);")
        text = self.clrig(1, "run", self.app, env={"GITHUB_ACTIONS": "true"}).stderr
        self.assertIn("the buffer made by libfft is never released", text)
        self.assertRegex(text, rf"libfft.so.2\+0x\w+, called from src/app.c:{line}\n")
        self.assertIn(f"::error file=src/app.c,line={line},", text)
        self.assertIn('suppress "leak libfft.so*"', text)
        for entry in "leak libfft.so*", "leak Transform":
            (self.root / "known.supp").write_text(entry)
            self.clrig(0, "run", *READ, self.app)

    def test_an_entry_survives_an_upgrade_that_adds_no_leak(self) -> None:
        end = "clReleaseContext(context);"
        self.build_with_library("Transform(context);", end=end)
        self.clrig(0, "run", *WRITE, self.app)
        for status, library in ((0, "int New(void) { return 1; }\n" + LIBRARY),
                                (1, LIBRARY.replace("{ Cache(context); }",
                                                    f"{{ Cache(context); {LEAK} }}"))):
            self.build_with_library("Transform(context);", end=end, library=library)
            self.clrig(status, "run", *READ, self.app)


if __name__ == "__main__":
    unittest.main()
