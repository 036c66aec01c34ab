#!/usr/bin/python3
"""A Python script's own lines, wherever clrig uses a place."""

import shutil
import sys
import unittest

sys.path[:0] = ["tests/fakes/scripts", "tests/support"]
from clrig_command import execute  # noqa: E402
from projects import PROGRAMS, PYTHON, Project  # noqa: E402

TWO_RACES = """
    from opencl import Lane
    lane = Lane()
    lane.race()  # one
    lane.race()  # two
"""


class Lines(unittest.TestCase):
    def setUp(self):
        self.project = Project()

    def run_script(self, text, *options, verb="run", name="a.py"):
        self.project.write(name, text)
        return self.project.clrig(verb, *options, "--", PYTHON, name)

    def expect_places(self, *marks, name="a.py", call=-1):
        self.assertEqual(self.project.places(call), [self.project.line(name, m) for m in marks])

    def test_two_bugs_stay_apart(self):
        result = self.run_script(TWO_RACES)
        self.expect_places("# one", "# two")
        self.assertIn(", called from a.py:4\n", result.stderr)
        self.assertNotIn("cannot read", result.stderr)

    def test_native_places_can_be_asked_for(self):
        result = self.run_script(TWO_RACES, "--native-places")
        self.assertEqual(result.returncode, 1)
        self.assertNotIn("a.py", result.stderr)

    def test_a_loop_is_one_finding(self):
        self.run_script("""
            from opencl import Lane
            for _ in range(300):
                Lane().race()  # one
        """)
        self.expect_places("# one")
        self.assertEqual(self.project.errors()[0]["count"], 300)

    def test_a_thin_helper_shows_its_callers_and_a_large_one_does_not(self):
        for filler, count in ("", 2), ("print(len(str(lane)), file=None, end='')\n    " * 9, 1):
            self.run_script("from opencl import Lane\ndef helper(lane):\n    " + filler +
                            "lane.race()\nhelper(Lane())\nhelper(Lane())\n")
            self.assertEqual(len(self.project.errors()), count)

    def test_generators_coroutines_and_threads(self):
        self.run_script("""
            import asyncio, threading
            from opencl import Lane
            def generator():
                yield 1
                Lane().race()  # one
            async def coroutine():
                await asyncio.sleep(0)
                Lane().race()  # two
            class Worker(threading.Thread):
                def run(self):
                    Lane().race()  # three
            list(generator())
            asyncio.run(coroutine())
            worker = Worker()
            worker.start()
            worker.join()
        """)
        self.expect_places("# one", "# two", "# three")
        files = [frame["file"] for frame in self.project.errors()[2]["calls"][-1]["stack"]]
        self.assertEqual([file for file in files if "threading" in file], [])

    def test_code_at_a_reused_address_has_its_own_lines(self):
        self.run_script("""
            from opencl import Lane
            for blank_lines in range(20):
                exec(compile("\\n" * blank_lines + "Lane().race()", "/made.py", "exec"))
        """)
        self.assertEqual(self.project.places(), [f"made.py:{line}" for line in range(1, 21)])

    def test_a_name_in_any_script(self):
        name = "größe 大 😀.py"
        self.run_script(TWO_RACES, name=name)
        self.expect_places("# one", "# two", name=name)

    def test_the_hosts_own_load(self):
        self.run_script("""
            from opencl import Lane
            cell = Lane().unmapped()
            print(cell.value)  # one
        """)
        calls = self.project.errors()[0]["calls"]
        self.expect_places("# one", call=[call["function"] for call in calls].index(None))

    def test_suppressions_name_a_line_a_function_a_package_or_the_native_binding(self):
        text = TWO_RACES.replace("lane.race()  # two", "def second(): lane.race()\n    second()")
        origin = execute(PYTHON, "-c", "import _ctypes; print(_ctypes)").stdout
        for place, left in ("a.py:4", 1), ("second", 1), ("opencl.py", 0), ("_ctypes*", 0):
            with self.subTest(place):
                self.project.write("known.supp", f"read-write-race {place}\n")
                self.run_script(text, "--suppressions", "known.supp")
                is_linked_in = place == "_ctypes*" and "built-in" in origin
                self.assertEqual(len(self.project.errors()), 2 if is_linked_in else left)

    def test_names_in_written_suppressions_do_not_depend_on_the_class(self):
        text = """
            from opencl import Lane
            class Blur:
                def run(self): Lane().race()
            globals()[dir()[0]]().run()
        """
        self.run_script(text, "--write-suppressions", "known.supp")
        self.run_script(text.replace("Blur", "Box"), "--suppressions", "known.supp")
        self.assertEqual(self.project.findings, [])

    def test_a_written_suppression_sees_through_layers_and_over_lines(self):
        text = """
            from opencl import Lane
            def inner(lane): lane.race()
            def middle(lane): inner(lane)
            def outer(lane): middle(lane)
            one, other = Lane(), Lane()
            outer(
                one)
        """
        self.run_script(text, "--write-suppressions", "known.supp")
        for changed, count in (text, 0), (text.replace("one)", "other)"), 1):
            self.run_script(changed, "--suppressions", "known.supp")
            self.assertEqual(len(self.project.errors()), count)

    def test_a_sweep_fails_each_line(self):
        self.run_script("""
            from opencl import Lane
            lane = Lane()
            lane.write(True)
            values = [lane.read()]
            values += [lane.read()]
            try: values += [lane.read()]  # one
            except OSError: values += [0]
            values += [lane.read()]
            print(values)
        """, verb="sweep")
        self.assertIn(self.project.line("a.py", "# one"), self.project.places(0))

    def test_a_sweep_says_where_a_script_hangs(self):
        self.run_script("""
            import time
            from opencl import Lane
            lane = Lane()
            if lane.buffer and lane.first and lane.write(True): time.sleep(100)  # one
        """, "--time-limit", "2", verb="sweep")
        self.project.findings = [each for each in self.project.findings
                                 if each["calls"][0]["function"] == "clEnqueueWriteBuffer"]
        self.assertEqual(self.project.errors()[0]["rule"], "hang-on-error")
        self.expect_places("# one")

    def test_the_timeline(self):
        self.run_script(TWO_RACES + "    lane.write(True)  # one\n", "--timeline", "run.json")
        self.assertIn("a.py:6", (self.project.folder / "run.json").read_text())

    def test_unittest_is_named(self):
        self.run_script("""
            import unittest
            from opencl import Lane
            class Blur(unittest.TestCase):
                def test_edges(self):
                    Lane().race()
            unittest.main()
        """)
        self.assertRegex(self.project.errors()[0]["tests"][0], r"^(Blur\.)?test_edges$")

    def test_threads_callbacks_and_exit(self):
        shutil.copy(PROGRAMS / "stress.py", self.project.folder)
        for _ in range(3):
            result = self.project.clrig("run", "--", PYTHON, "stress.py")
            self.assertEqual(result.stdout, "400\n", result.stderr)
            self.assertNotIn("the program", result.stderr.splitlines()[-1])
            self.expect_places("# at exit", name="stress.py")


class UnknownRuntime(unittest.TestCase):
    def test_another_version_falls_back_and_says_so(self):
        project = Project()
        project.write("python.c", """
            #include <CL/cl.h>
            const char* Py_GetVersion(void) { return "3.99.1 (main)"; }
            int main(void) {
              cl_uint count;
              clGetPlatformIDs(0, NULL, &count);
              clReleaseContext((cl_context)main);  // one
              return 0;
            }
        """)
        execute("cc", "-g", "-rdynamic", "python.c", "-lOpenCL", cwd=project.folder, check=True)
        result = project.clrig("run", "./a.out")
        self.assertIn("note: clrig cannot read the lines of Python 3.99.1,", result.stderr)
        self.assertEqual(project.places(), [project.line("python.c", "// one")])


if __name__ == "__main__":
    unittest.main()
