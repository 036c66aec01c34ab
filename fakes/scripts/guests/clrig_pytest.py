"""Fails the test that has caused a finding. `clrig run` puts this on Python's path, where pytest
finds it. It must work with whatever Python and pytest the user has. PYTEST_DONT_REWRITE"""

# mypy: allow-untyped-decorators

import ctypes
import os
from typing import Any, Dict, Generator, List, Tuple

import pytest
from _pytest._code import ExceptionInfo  # which pytest exports only from version 7

MARKERS = {
    "clrig_expect": "the test fails unless it has such a finding, which then fails nothing",
    "clrig_suppress": "such findings in the test fail nothing",
}


def pytest_configure(config: Any) -> None:
    for marker, meaning in MARKERS.items():
        config.addinivalue_line("markers", f"{marker}(rule, at='*'): {meaning}")
    # A tool may have passed on Python's path, but not the rest of the environment.
    library = os.path.join(os.environ.get("CLRIG_CHANNEL", os.devnull), "libclrig_icd.so")
    if os.path.exists(library):
        loaded = ctypes.CDLL(library)
        loaded.clrigJudgeTest.restype = ctypes.c_char_p
        config.pluginmanager.register(Judge(loaded), "clrig-judge")


def encoded(text: str) -> bytes:
    return text.encode("utf-8", "backslashreplace")


def rule_and_place(rule: str, at: str = "*") -> Tuple[bytes, bytes]:
    return encoded(rule), encoded(at)


class Judge:
    def __init__(self, library: Any) -> None:
        self.library = library
        self.name = b""
        # The test's own number, and one for each fixture of a wider scope that works during it.
        self.numbers: List[int] = []
        self.running = 0
        self.is_in_body = False
        self.interrupted: Dict[Any, int] = {}  # by the fixture that is being torn down
        # Processes that tests start learn from this which test is running.
        os.environ["CLRIG_TESTS"] = str(library.clrigShareTests())

    def switch_to(self, number: int) -> int:
        """Returns the number that was running."""
        self.library.clrigSetProcessTest(number)
        earlier, self.running = self.running, number
        return earlier

    def begin(self) -> int:
        self.numbers.append(self.library.clrigBeginTest(self.name))
        return self.switch_to(self.numbers[-1])

    def excuse(self, node: Any, may_expect: bool) -> None:
        for name in MARKERS:
            for marker in node.iter_markers(name):
                try:
                    rule, place = rule_and_place(*marker.args, **marker.kwargs)
                except (TypeError, AttributeError):
                    raise pytest.fail.Exception(
                        f"{name} takes a rule and perhaps a place, as in "
                        f'{name}("missing-flush", at="blur.py")', pytrace=False) from None
                is_expected = may_expect and name == "clrig_expect"
                self.library.clrigExcuse(self.running, rule, place, is_expected)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: Any) -> Generator[None, Any, None]:
        self.name = encoded(item.nodeid)
        self.begin()
        yield
        self.switch_to(0)
        self.name, self.numbers = b"", []

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: Any) -> None:
        self.excuse(item, may_expect=True)

    # A fixture that tests share has the markers of its class or module, and not those of whichever
    # test comes first or last.
    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any, request: Any) -> Generator[None, Any, None]:
        def enter() -> None:
            if self.name:
                self.interrupted[fixturedef] = self.begin()
                self.excuse(request.node, may_expect=False)

        is_shared = request.scope != "function"
        if is_shared:
            enter()
        yield
        if is_shared:
            self.pytest_fixture_post_finalizer(fixturedef)
            fixturedef.addfinalizer(enter)

    def pytest_fixture_post_finalizer(self, fixturedef: Any) -> None:
        if fixturedef in self.interrupted:
            self.switch_to(self.interrupted.pop(fixturedef))

    # Each subtest has a report of its own, before the body has ended.
    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_call(self) -> Generator[None, Any, None]:
        self.is_in_body = True
        yield
        self.is_in_body = False
        self.library.clrigRunPendingWork()

    # It wraps the hook that applies xfail, so that an expected failure cannot hide a finding.
    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: Any) -> Generator[None, Any, None]:
        report = (yield).get_result()
        has_succeeded = call.when == "call" and report.passed
        for number in [] if self.is_in_body else self.numbers:
            verdict = self.library.clrigJudgeTest(number, has_succeeded)
            if verdict:
                fail(report, verdict.decode("utf-8", "replace").rstrip())


def fail(report: Any, verdict: str) -> None:
    place, _, text = verdict.partition("\n")
    if report.failed and hasattr(report.longrepr, "addsection"):
        report.longrepr.addsection("clrig", text)
        return
    try:
        raise AssertionError(text)
    except AssertionError:
        error = ExceptionInfo.from_current()
    # The short summary, --tb=line and JUnit's message come from this.
    crash: Any = error.getrepr(style="line").reprcrash
    file, _, line = place.rpartition(":")
    if not line.isdigit():
        file, line = report.location[0], str((report.location[1] or 0) + 1)
    crash.path, crash.lineno, crash.message = file, int(line), text
    failure: Any = error.getrepr(style="value", chain=False)
    failure.reprcrash = crash
    failure.chain = [(failure.reprtraceback, crash, None)]
    report.outcome, report.longrepr = "failed", failure
    vars(report).pop("wasxfail", None)
