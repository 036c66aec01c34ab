#!/usr/bin/python3
"""docs/rules.md has an entry for each rule, under its kind, and no other."""

import re
import unittest
from pathlib import Path


class RulesPage(unittest.TestCase):
    def test_each_rule_has_wrong_code_right_code_and_a_section(self):
        rules = re.findall(r'X\(k\w+, +"(.*?)", +"(.*?)"\)',
                           Path("fakes/report/rules.h").read_text())
        documented = []
        for family in Path("docs/rules.md").read_text().split("\n## ")[1:]:
            heading, *entries = family.split("\n### ")
            for entry in entries:
                documented.append((entry.split()[0], heading.split()[0].lower()))
                self.assertRegex(entry, r"(?s)```diff\n(.*\n)?\+ .*```\n\nSpecification: \w")
        self.assertGreater(len(rules), 30)
        self.assertCountEqual(documented, rules)


if __name__ == "__main__":
    unittest.main()
