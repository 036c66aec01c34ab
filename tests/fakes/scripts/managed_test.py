#!/usr/bin/python3
"""C# programs under Mono, or under the .NET that CLRIG_TEST_DOTNET names."""

import shutil
import sys
import unittest
from pathlib import Path

sys.path[:0] = ["tests/fakes/scripts", "tests/support"]
from clrig_command import execute  # noqa: E402
from projects import DOTNET, PROGRAMS, Project  # noqa: E402

SOURCES = [PROGRAMS / "Program.cs", PROGRAMS / "Lane.cs", "fakes/scripts/guests/ClrigTest.cs"]
PROJECT_FILE = """<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>
  <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
  <OutputType>Exe</OutputType><UseAppHost>false</UseAppHost><NuGetAudit>false</NuGetAudit>
</PropertyGroup></Project>"""


def build(project):
    """Returns the command that runs the program."""
    for source in SOURCES:
        if not (project.folder / Path(source).name).exists():
            shutil.copy(source, project.folder)
    if DOTNET:
        project.write("Program.csproj", PROJECT_FILE)
        project.write("nuget.config",
                      "<configuration><packageSources><clear/></packageSources></configuration>")
        project.environment |= {"HOME": str(project.folder), "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
                                "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"}
        compiler = [DOTNET, "build", "--disable-build-servers", "-c", "Release", "-o", "out"]
        command = [DOTNET, "out/Program.dll"]
    else:
        compiler = ["mcs", "-debug", "Program.cs", "Lane.cs", "ClrigTest.cs"]
        command = ["mono", "Program.exe"]
    built = execute(*compiler, cwd=project.folder, env=project.environment)
    assert built.returncode == 0, built.stdout + built.stderr
    return command


class Managed(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.project = Project()
        cls.command = build(cls.project)

    def clrig(self, verb, mode):
        return self.project.clrig(verb, "--", *self.command, mode)

    def expect_callers(self, *marks):
        """Each race's read is in Lane.Read, under Lane.Race."""
        stacks = [finding["calls"][-1]["stack"] for finding in self.project.errors()]
        self.assertEqual({stack[0]["function"] for stack in stacks}, {"Lane.Read"})
        self.assertEqual([f"Program.cs:{stack[2]['line']}" for stack in stacks],
                         [self.project.line("Program.cs", mark) for mark in marks])

    def test_lines(self):
        result = self.clrig("run", "lines")
        self.expect_callers("// one", "// two", "// three")
        self.assertEqual([finding["count"] for finding in self.project.errors()], [200, 200, 1])
        self.assertNotIn("cannot read", result.stderr)

    def test_written_suppressions_outlast_a_new_lambda_and_method(self):
        project = Project()
        command = build(project)
        project.clrig("run", "--write-suppressions", "known.supp", "--", *command, "lines")
        source = project.folder / "Program.cs"
        source.write_text(source.read_text().replace(
            "  static void Main", "  static async Task New() { await Task.Run(() => {}); }\n"
            "  static void Main"))
        project.clrig("run", "--suppressions", "known.supp", "--", *build(project), "lines")
        self.assertEqual(project.findings, [])

    def test_an_exception_that_leaves_main_is_handled(self):
        result = self.clrig("sweep", "throws")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertRegex(result.stderr, r"2 +\. +\. +clGetPlatformIDs +Program.cs:\d+")

    @unittest.skipUnless(DOTNET, "Mono exits with a status")
    def test_one_that_leaves_a_thread_is_a_crash(self):
        self.clrig("sweep", "thread-throws")
        self.assertEqual([finding["rule"] for finding in self.project.errors()], ["crash-on-error"])

    def test_threads_callbacks_finalizers_and_exit(self):
        for _ in range(3):
            result = self.clrig("run", "stress")
            self.assertEqual(result.stdout, "400\n", result.stderr)
            self.assertNotIn("the program", result.stderr.splitlines()[-1])
            self.expect_callers("// at exit")

    def test_tests_in_parallel_each_get_their_own_verdict(self):
        self.assertEqual(sorted(self.clrig("run", "tests").stdout.splitlines()), [
            "expects: passed", "misses: clrig", "racy: error[read-write-race]", "right: passed",
            "task: error[read-write-race]"])
        self.assertEqual(sorted(name for each in self.project.errors() for name in each["tests"]),
                         ["racy", "task"])

    def test_an_excuse_ends_with_its_test(self):
        self.clrig("run", "worker")
        self.expect_callers("// worker")

    def test_the_helper_does_nothing_outside_clrig(self):
        result = execute(*self.command, "tests", cwd=self.project.folder,
                         env=self.project.environment)
        self.assertEqual(result.stdout.count(": passed"), 5, result.stderr)


if __name__ == "__main__":
    unittest.main()
