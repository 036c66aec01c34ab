#!/usr/bin/python3
"""What CI gets of findings: SARIF, and the annotations of GitHub Actions."""

import json
import shutil
import sys
import unittest
from pathlib import Path
from typing import Any
from urllib.parse import unquote

sys.path[:0] = ["tests/support", "tests/tools/cli"]
from clrig_command import Word  # noqa: E402
from project import LEAK, OTHER_LEAK, ProjectTest, launch  # noqa: E402

GITHUB = {"GITHUB_ACTIONS": "true"}
OVERRUN = "kernel void k(global int* x) {\n  x[1] = 0;\n}"


def place(location: Any) -> tuple[str, int | None]:
    physical = location["physicalLocation"]
    return physical["artifactLocation"]["uri"], physical.get("region", {}).get("startLine")


class SarifTest(ProjectTest):
    def sarif(self, *words: Word, status: int = 1, verb: str = "run", **options: Any) -> Any:
        report = self.root / "out.sarif"
        self.clrig(status, verb, "--report", report, *(words or [self.app]), **options)
        log = json.loads(report.read_text())
        self.assertEqual(log["version"], "2.1.0")
        (run,) = log["runs"]
        for result in run["results"]:
            rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
            self.assertEqual(rule["id"], result["ruleId"])
            self.assertIn(rule["shortDescription"]["text"], rule["help"]["text"])
        return run

    def places(self, **options: Any) -> list[tuple[str, int | None]]:
        return [place(result["locations"][0]) for result in self.sarif(**options)["results"]]

    def fingerprints(self) -> list[str]:
        return [result["partialFingerprints"]["clrigFinding/v1"]
                for result in self.sarif()["results"]]

    def test_the_latest_call_is_blamed_and_the_others_are_related(self) -> None:
        self.build(f"cl_mem b = {LEAK}", "clReleaseMemObject(b); // 1",
                   "clReleaseMemObject(b); // 2")
        run = self.sarif()
        (result,) = run["results"]
        self.assertEqual((result["ruleId"], result["level"]), ("double-release", "error"))
        self.assertEqual(result["locations"][0]["physicalLocation"], {
            "artifactLocation": {"uri": "src/app.c", "uriBaseId": "%SRCROOT%"},
            "region": {"startLine": self.line_of("// 2")}})
        self.assertEqual(run["originalUriBaseIds"]["%SRCROOT%"]["uri"], self.root.as_uri() + "/")
        self.assertEqual(
            [(each["message"]["text"], place(each)[1]) for each in result["relatedLocations"]],
            [("released by clReleaseMemObject", self.line_of("// 1")),
             ("made by clCreateBuffer", self.line_of("cl_mem b ="))])

    def test_every_verb_writes_it_and_replaces_only_its_own(self) -> None:
        self.build(LEAK)
        for verb in "run", "explore", "sweep":
            self.assertEqual([each["ruleId"] for each in self.sarif(verb=verb)["results"]],
                             ["leak"])
        shutil.copytree("testdata/formats/v1", self.root / "cases")
        (result,) = self.sarif("cases/race.golden.toml", verb="golden")["results"]
        self.assertEqual(place(result["locations"][0]), ("cases/race.golden.toml", 12))

        theirs = '{"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "lint", "rules": []'
        (self.root / "theirs.sarif").write_text(theirs)
        self.clrig(2, "run", "--report", "theirs.sarif", self.app)
        self.assertEqual((self.root / "theirs.sarif").read_text(), theirs)

    def test_paths_start_at_the_project_however_it_is_built(self) -> None:
        self.build(LEAK)
        expected = [("src/app.c", self.line_of(LEAK))]
        inside, outside = self.root / "build", self.root.parent / "build"
        for folder, *words in ((inside, "../src/app.c"), (outside, "../project/src/app.c"),
                               (outside, self.source), (self.source.parent, "app.c"),
                               (inside, self.source, f"-ffile-prefix-map={self.root}=."),
                               (inside, self.source, f"-ffile-prefix-map={self.root}=/gone/away")):
            with self.subTest(words):
                folder.mkdir(exist_ok=True)
                self.compile(*words, "-o", self.app, cwd=folder)
                self.assertEqual(self.places(cwd=folder), expected)
                self.assertEqual(self.places(), expected)
        (self.root / ".git").rmdir()
        self.compile("../src/app.c", "-o", self.app, cwd=inside)
        self.assertEqual(self.places(cwd=inside, env={"GITHUB_WORKSPACE": str(self.root)}),
                         expected)

    def test_bazels_paths_need_no_sources(self) -> None:
        self.build(LEAK, flags=(f"-fdebug-prefix-map={self.root}=/proc/self/cwd",))
        expected = [("src/app.c", self.line_of(LEAK))]
        self.source.unlink()
        self.assertEqual(self.places(), expected)

    def test_a_path_is_encoded(self) -> None:
        self.source = self.root / "a b:c/ü#%?.c"
        self.build(LEAK)
        self.assertEqual(self.places()[0][0], "a%20b%3Ac/%C3%BC%23%25%3F.c")

    def test_a_kernels_line_comes_first_if_it_has_a_file(self) -> None:
        (self.root / "k.cl").write_text(OVERRUN)
        self.build(launch('#line 1 "k.cl"\n' + OVERRUN))
        self.assertEqual(self.places(), [("k.cl", 2)])
        self.build(launch(OVERRUN))
        (result,) = self.sarif()["results"]
        self.assertEqual(place(result["locations"][0]),
                         ("src/app.c", self.line_of("clEnqueueNDRangeKernel")))
        self.assertIn("x[1] = 0; (at <source>:2)", result["relatedLocations"][0]["message"]["text"])

    def test_a_finding_without_a_line_still_has_a_location(self) -> None:
        (result,) = self.sarif("true", status=0)["results"]
        self.assertEqual(place(result["locations"][0]), (".", None))
        self.build(LEAK, flags=("-s",))
        self.assertEqual(self.places(), [("app", None)])

    def test_users_text_makes_no_placeholder_or_link(self) -> None:
        self.build(launch("kernel void k(global int* x) { x[1] = 0; } // {0} [a](1)"))
        (result,) = self.sarif()["results"]
        self.assertIn(r"{{ x\[1\] = 0; }} // {{0}} \[a\](1)",
                      result["relatedLocations"][0]["message"]["text"])

    def test_fingerprints_differ_and_survive_moving(self) -> None:
        self.build(LEAK, OTHER_LEAK, LEAK)
        before = self.fingerprints()
        self.assertEqual(len(set(before)), 3)
        self.build("clCreateBuffer(context, 0, 2, NULL, NULL);", "", "    " + LEAK, OTHER_LEAK,
                   LEAK, above="\n\n")
        self.assertEqual(self.fingerprints()[1:], before)
        self.assertNotIn(self.fingerprints()[0], before)


class AnnotationsTest(ProjectTest):
    def commands(self, status: int, *words: Word) -> list[str]:
        """The lines that the runner would obey."""
        result = self.clrig(status, *words, env=GITHUB)
        return [line for line in (result.stdout + result.stderr).split("\n")
                if line.lstrip().startswith("::") or "##[" in line]

    def test_a_finding_is_annotated_only_under_github_actions(self) -> None:
        self.source = self.root / "a,b:%0A.c"
        self.build(LEAK)
        (command,) = self.commands(1, "run", self.app)
        _, head, text = command.split("::")
        self.assertEqual(
            head, f"error file=a%2Cb%3A%250A.c,line={self.line_of(LEAK)},title=clrig leak")
        plain = self.clrig(1, "run", self.app).stderr
        self.assertTrue(plain.startswith(unquote(text) + "\nclrig: "), plain)

    def test_a_command_begins_its_line_and_leaves_the_programs_output_alone(self) -> None:
        self.build('write(2, "no end", 6);', above="#include <unistd.h>\n", end="")
        result = self.clrig(0, "run", self.app, env=GITHUB)
        self.assertEqual(result.stdout, "")
        self.assertIn("\n::warning title=clrig leak::warning[leak]: 1 object", result.stderr)
        self.assertRegex(self.commands(1, "run", "--strict", self.app)[0], "^::error file=src/")

    def test_users_text_is_no_command(self) -> None:
        self.build(launch("kernel void k() {\n::error::injected ##[error]too\n}"))
        for command in self.commands(1, "run", "--strict", self.app):
            self.assertRegex(command, r"^::error file=src/app.c,line=\d+,title=clrig ")
        shutil.copytree("testdata/formats/v1", self.root / "v1")
        Path(self.root / "v1/race.golden.toml").rename(self.root / "v1/::notice::##[a].golden.toml")
        result = self.clrig(1, "golden", "::notice::##[a].golden.toml", cwd=self.root / "v1",
                            env=GITHUB)
        self.assertIn("\n\\x3a:notice::##\\x5ba].golden.toml ... FAILED", result.stdout)
        self.assertEqual(result.stdout.count("\n::"), 1)


if __name__ == "__main__":
    unittest.main()
