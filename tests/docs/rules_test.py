#!/usr/bin/python3
"""Runs each diff of docs/rules.md: the wrong code breaks its rule, and the right code none."""

import json
import re
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, "tests/support")
from clrig_command import CLRIG, SCRATCH, execute  # noqa: E402

EXAMPLES = Path("examples/rules")
DIFFS = dict(re.findall(r"(?s)\n### (\S+)\n.*?```diff\n(.*?)```",
                        Path("docs/rules.md").read_text()))
HOST = SCRATCH / "host.o"
STAND_IN = SCRATCH / "stand_in.xclbin"


def unindented(lines):
    return "".join(f"{line.strip()}\n" for line in lines)


def side(diff, without):
    return unindented(line[1:] for line in diff.splitlines() if not line.startswith(without))


def compile_with(compiler, *words):
    result = execute(compiler, "-g", "-I.", *words)
    assert result.returncode == 0, result.stderr


def check(name, source):
    """The status and the broken rules of `source`, under the verb that its first line names."""
    path, program, report = (SCRATCH / f"{prefix}{name}" for prefix in ("", "run_", "report_"))
    path.write_text(source)
    verb, *options = re.match(r"//.*: clrig (.+)\n", source)[1].split()
    if verb == "golden":
        program = path
    else:
        compile_with("cc" if path.suffix == ".c" else "c++", path, HOST, "-o", program, "-lOpenCL",
                     "-pthread")
    result = execute(CLRIG, verb, *options, "--strict", "--report", report, "--", program,
                     env={"STAND_IN": str(STAND_IN)})
    rules = {finding["rule"] for finding in json.loads(report.read_text())["findings"]}
    return result, rules


def try_rule(rule):
    [path] = EXAMPLES.glob(f"*/{rule.replace('-', '_')}.c*")
    source = unindented(path.read_text().splitlines())
    right, wrong = side(DIFFS[rule], without="-"), side(DIFFS[rule], without="+")
    assert source.count(right) == 1, f"{path} must hold these lines once:\n{right}"

    result, rules = check(f"right_{path.name}", source)
    assert (result.returncode, rules) == (0, set()), f"the right code fails:\n{result}"
    result, rules = check(f"wrong_{path.name}", source.replace(right, wrong))
    assert result.returncode == 1 and rule in rules, f"the wrong code gives:\n{result}"


class Rules(unittest.TestCase):
    def test_each_diff_mends_the_bug_that_its_rule_names(self):
        self.assertGreater(len(DIFFS), 30)
        compile_with("cc", "-c", EXAMPLES / "host.c", "-o", HOST)
        made = execute(CLRIG, "compile", "--config", EXAMPLES / "stand_in/link.cfg", "-o", STAND_IN,
                       EXAMPLES / "stand_in/kernels.cpp")
        self.assertEqual(made.returncode, 0, made.stderr)
        with ThreadPoolExecutor(2) as pool:
            trials = {rule: pool.submit(try_rule, rule) for rule in DIFFS}
        for rule, trial in trials.items():
            with self.subTest(rule):
                trial.result()


if __name__ == "__main__":
    unittest.main()
