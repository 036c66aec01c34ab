#!/usr/bin/python3
"""Under `clrig run -- pytest`, the test at fault fails, and no other."""

import sys
import unittest
from xml.etree import ElementTree

sys.path[:0] = ["tests/fakes/scripts", "tests/support"]
from projects import PYTHON, Project  # noqa: E402

PRELUDE = """
    import contextlib, multiprocessing, subprocess, sys, threading, unittest
    import pytest
    from opencl import Lane
"""


class Pytest(unittest.TestCase):
    def outcomes(self, text, *words, options=(), verb="run"):
        """By test, as JUnit's XML has them. `self.texts` gets what each says."""
        self.project = Project()
        self.project.write("test_a.py", PRELUDE + text.replace("\n        ", "\n"))
        self.result = self.project.clrig(verb, *options, "--", PYTHON, "-m", "pytest", "-q",
                                         "--strict-markers", "--junitxml=junit.xml", *words)
        outcomes, self.texts = {}, {}
        for case in ElementTree.parse(self.project.folder / "junit.xml").iter("testcase"):
            name = case.get("name")
            outcomes[name] = "+".join(child.tag for child in case) or "passed"
            self.texts[name] = "".join(child.text or "" for child in case)
        return outcomes

    def test_each_fails_at_its_own_line_also_with_xdist(self):
        text = """
            def test_right(): Lane().write(True)
            def test_one(): Lane().race()  # one
            def test_between(): pass
            def test_two(): Lane().race()  # two
        """
        for words in ["--tb=line"], ["--tb=line", "-n2"]:
            self.assertEqual(self.outcomes(text, *words), {
                "test_right": "passed", "test_one": "failure", "test_between": "passed",
                "test_two": "failure"})
            self.assertEqual(self.result.returncode, 1)
            for name in "one", "two":
                place = self.project.line("test_a.py", f"# {name}")
                self.assertIn(f"/{place}: error[read-write-race]", self.result.stdout)
            self.assertEqual(sorted(finding["tests"] for finding in self.project.errors()),
                             [["test_a.py::test_one"], ["test_a.py::test_two"]])

    def test_one_line_fails_every_case_that_has_the_bug(self):
        outcomes = self.outcomes("""
            @pytest.mark.parametrize("case", range(4))
            def test(case):
                if case != 2:
                    Lane().race()  # one
        """)
        self.assertEqual(list(outcomes.values()), ["failure", "failure", "passed", "failure"])
        self.assertIn(self.project.line("test_a.py", "# one"), self.texts["test[3]"])
        self.assertEqual([len(finding["tests"]) for finding in self.project.errors()], [3])

    def test_fixtures_failures_and_xfail(self):
        self.assertEqual(self.outcomes("""
            @pytest.fixture
            def before(): Lane().race()
            @pytest.fixture
            def after():
                yield
                Lane().race()
            def test_before(before): pass
            def test_after(after): pass
            def test_asserts():
                Lane().race()
                assert 1 == 2
            @pytest.mark.xfail
            def test_xfail():
                Lane().race()
                assert False
            def test_skips():
                Lane().race()
                pytest.skip()
            class Case(unittest.TestCase):
                def test_method(self): Lane().race()
        """), {"test_before": "error", "test_after": "error", "test_asserts": "failure",
               "test_xfail": "failure", "test_skips": "failure", "test_method": "failure"})
        for text in "assert 1 == 2", "read-write-race":
            self.assertIn(text, self.texts["test_asserts"])

    def test_threads_and_processes_belong_to_the_test_that_is_running(self):
        self.assertEqual(self.outcomes("""
            def race(): Lane().race()
            @pytest.fixture(scope="module")
            def pool():
                pool = multiprocessing.get_context("spawn").Pool(1)
                yield pool
                pool.close()
                pool.join()
            def test_thread():
                thread = threading.Thread(target=race)
                thread.start()
                thread.join()
            def test_child():
                subprocess.run([sys.executable, "-c", "import opencl; opencl.Lane().race()"])
            def test_starts_the_pool(pool): pool.apply(int)
            def test_uses_the_pool(pool): pool.apply(race)
        """), {"test_thread": "failure", "test_child": "failure", "test_starts_the_pool": "passed",
               "test_uses_the_pool": "failure"})

    def test_a_launch_that_is_not_waited_for_or_is_refused(self):
        self.assertEqual(self.outcomes("""
            lane = Lane()
            def test_launches(): lane.launch(b"x[5] = 1;")
            def test_waits(): lane.finish()
            def test_skips():
                Lane().launch(b"x[6] = 1;")
                pytest.skip()
            def test_refused(): assert Lane().launch(b"", local=1 << 20) != 0
        """), {"test_launches": "failure", "test_waits": "passed", "test_skips": "failure",
               "test_refused": "failure"})

    def test_markers_excuse_findings(self):
        outcomes = self.outcomes("""
            @pytest.mark.clrig_expect("read-write-race")
            def test_expected(): Lane().race()
            @pytest.mark.clrig_suppress("ordering", at="test_a.py")
            class TestSuppressed:
                def test_race(self): Lane().race()
                def test_none(self): pass
            @pytest.mark.clrig_expect("read-write-race")
            def test_skipped(): pytest.skip()
        """)
        self.assertEqual(list(outcomes.values()), ["passed"] * 3 + ["skipped"])
        self.assertEqual(self.result.returncode, 0)
        self.assertNotIn("read-write-race", self.result.stderr)
        self.assertIn("2 suppressed", self.result.stderr)

    def test_a_call_through_pytest_has_the_tests_line(self):
        self.outcomes("""
            def test():
                with contextlib.suppress(pytest.fail.Exception):
                    pytest.raises(OSError, Lane().race)  # one
        """)
        self.assertEqual(self.project.places(), [self.project.line("test_a.py", "# one")])

    def test_an_expectation_lasts_over_subtests(self):
        self.assertEqual(self.outcomes("""
            class Case(unittest.TestCase):
                @pytest.mark.clrig_expect("ordering")
                def test(self):
                    with self.subTest("first"): pass
                    with self.subTest("second"): Lane().race()
        """), {"test": "passed"})

    def test_without_the_checker_nothing_is_expected(self):
        self.assertEqual(self.outcomes("""
            @pytest.mark.clrig_expect("ordering")
            def test(): Lane().race()
        """, options=["--no-check"]), {"test": "passed"})

    def test_a_shared_fixture_has_the_markers_of_its_own_scope(self):
        self.assertEqual(self.outcomes("""
            def race():
                Lane().race()
                yield
                Lane().race()
            @pytest.fixture(scope="class")
            def of_class(): yield from race()
            @pytest.fixture(scope="module")
            def first(): yield from race()
            @pytest.mark.clrig_suppress("ordering")
            class TestExcused:
                def test_in_class(self, of_class): pass
            @pytest.mark.clrig_suppress("ordering")
            def test_sets_up(first): pass
            @pytest.mark.clrig_suppress("ordering")
            def test_tears_down(): Lane().race()
        """), {"test_in_class": "passed", "test_sets_up": "error", "test_tears_down": "error"})

    def test_a_doctest(self):
        self.assertEqual(self.outcomes("""
            def blur():
                '''
                >>> Lane().race()
                '''
        """, "--doctest-modules"), {"test_a.blur": "failure"})
        self.assertIn("<doctest test_a.blur[0]>:1", self.texts["test_a.blur"])

    def test_markers_that_do_not_fit(self):
        self.assertEqual(self.outcomes("""
            @pytest.mark.clrig_expect("read-write-race")
            def test_missed(): pass
            @pytest.mark.clrig_suppress("read-write-race", at="other.py")
            def test_elsewhere(): Lane().race()
            @pytest.mark.clrig_suppress("read-write-rase")
            def test_misspelt(): pass
            @pytest.mark.clrig_expect
            def test_bare(): pass
        """), {"test_missed": "failure", "test_elsewhere": "failure", "test_misspelt": "error",
               "test_bare": "error"})
        self.assertIn("expects read-write-race, but has no such finding", self.texts["test_missed"])
        self.assertIn('did you mean "read-write-race"?', self.texts["test_misspelt"])
        self.assertIn("takes a rule", self.texts["test_bare"])

    def test_a_warning_fails_only_a_strict_run(self):
        text = """
            def test():
                lane = Lane()
                lane.launch(b"x[0] = x[0] + 1;")
                lane.finish()
                lane.read()
        """
        self.assertEqual(self.outcomes(text), {"test": "passed"})
        self.assertEqual(self.outcomes(text, options=["--strict"]), {"test": "failure"})

    def test_a_suppressions_file_applies(self):
        known = Project()
        known.write("known.supp", "read-write-race test_known\n")
        self.assertEqual(self.outcomes("""
            def test_known(): Lane().race()
            def test_new(): Lane().race()
        """, options=["--suppressions", known.folder / "known.supp"]),
            {"test_known": "passed", "test_new": "failure"})

    def test_without_the_plug_in_the_run_still_fails(self):
        self.assertEqual(self.outcomes("\n            def test(): Lane().race()\n", "-pno:clrig"),
                         {"test": "passed"})
        self.assertEqual(self.result.returncode, 1)
        self.assertIn("note: pytest has not loaded clrig's plug-in", self.result.stderr)


if __name__ == "__main__":
    unittest.main()
