"""Fails the test that has caused a finding. `clrig run` puts this on Python's path, where pytest
finds it. It must work with whatever Python and pytest the user has. PYTEST_DONT_REWRITE"""

import ctypes
import os
from typing import Any, Generator, Tuple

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
        self.test = 0
        self.is_in_body = False
        # Processes that tests start learn from this which test is running.
        os.environ["CLRIG_TESTS"] = str(library.clrigShareTests())

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: Any) -> Generator[None, Any, None]:
        self.test = self.library.clrigBeginTest(encoded(item.nodeid))
        self.library.clrigSetProcessTest(self.test)
        yield
        self.library.clrigSetProcessTest(0)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: Any) -> None:
        for name in MARKERS:
            for marker in item.iter_markers(name):
                try:
                    rule, place = rule_and_place(*marker.args, **marker.kwargs)
                except (TypeError, AttributeError):
                    raise pytest.fail.Exception(
                        f"{name} takes a rule and perhaps a place, as in "
                        f'{name}("missing-flush", at="blur.py")', pytrace=False) from None
                self.library.clrigExcuse(self.test, rule, place, name == "clrig_expect")

    # Each subtest has a report of its own, before the body has ended.
    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_call(self) -> Generator[None, Any, None]:
        self.is_in_body = True
        yield
        self.is_in_body = False

    # It wraps the hook that applies xfail, so that an expected failure cannot hide a finding.
    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: Any) -> Generator[None, Any, None]:
        report = (yield).get_result()
        if self.is_in_body:
            return
        verdict = self.library.clrigJudgeTest(self.test, call.when == "call" and report.passed)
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
