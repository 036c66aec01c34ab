"""Fails the test that has caused a finding. `clrig run` puts this on Python's path, where pytest
finds it. It must work with whatever Python and pytest the user has. PYTEST_DONT_REWRITE"""

from __future__ import annotations

import ctypes
import os
from typing import Any, Generator

import pytest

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
        config.pluginmanager.register(Judge(ctypes.CDLL(library)), "clrig-judge")


def encoded(text: str) -> bytes:
    return text.encode("utf-8", "backslashreplace")


def rule_and_place(rule: str, at: str = "*") -> tuple[bytes, bytes]:
    return encoded(rule), encoded(at)


class Judge:
    def __init__(self, library: ctypes.CDLL) -> None:
        self.library = library
        self.test = 0
        library.clrigJudgeTest.restype = ctypes.c_char_p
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

    # It wraps the hook that applies xfail, so that an expected failure cannot hide a finding.
    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Generator[None, Any, None]:
        report = (yield).get_result()
        verdict = self.library.clrigJudgeTest(self.test, call.when == "call" and report.passed)
        if verdict:
            fail(item, report, verdict.decode("utf-8", "replace").rstrip())


def fail(item: Any, report: Any, verdict: str) -> None:
    place, _, text = verdict.partition("\n")
    if report.failed and hasattr(report.longrepr, "addsection"):
        report.longrepr.addsection("clrig", text)
        return
    try:
        pytest.fail(text, pytrace=False)
    except pytest.fail.Exception:
        failure = item.repr_failure(pytest.ExceptionInfo.from_current())
    file, _, line = place.rpartition(":")
    crash = failure.reprcrash
    crash.message = text
    if file and line.isdigit():
        crash.path, crash.lineno = file, int(line)
    else:
        crash.path, crash.lineno = report.location[0], (report.location[1] or 0) + 1
    report.outcome, report.longrepr = "failed", failure
    vars(report).pop("wasxfail", None)
