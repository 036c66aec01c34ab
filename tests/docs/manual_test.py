#!/usr/bin/python3
"""Holds README.md and docs/ to the product. Links must resolve, and each code block is one of:

- Commands. They run in one folder for each page, which has examples/, testdata/, ./clrig and a
  correct program, ./app. After `$ `, the lines below a command must be its output; a command with
  no output shown must succeed. A synopsis, with [OPTIONS], is held to the verb's help. Bazel and
  the checkout's scripts take too long to run here, so they and their targets only have to exist.
- A quotation, which must stand in a file under examples/, testdata/ or tests/install/.
- An exception, below `<!-- tested by PATH -->` or `<!-- not run: REASON -->`.

Indentation does not count. `...` stands for any text in a line, and alone for any lines.
"""

import re
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor

sys.path[:0] = ["tests/docs", "tests/support"]
from clrig_command import CLRIG, SCRATCH, execute  # noqa: E402
from pages import Page  # noqa: E402
from snippets import CHECKOUT, faults_of, options_of  # noqa: E402

README = Page(CHECKOUT / "README.md")
TOPICS = [Page(path) for path in sorted(CHECKOUT.glob("docs/*.md"))]


class Manual(unittest.TestCase):
    def test_every_block_and_link_is_accounted_for(self):
        with ThreadPoolExecutor(2) as pool:
            faults = [fault for found in pool.map(faults_of, [README, *TOPICS]) for fault in found]
        if faults:
            self.fail("\n" + "\n".join(faults))

    def test_the_readme_leads_to_every_page(self):
        self.assertGreater(len(TOPICS), 10)
        self.assertEqual({f"docs/{page.path.name}" for page in TOPICS} - set(README.links), set())

    def test_every_verb_and_option_is_described(self):
        verbs = re.findall(r"(?m)^  ([a-z]+)  ", execute(CLRIG, "--help").stdout)
        self.assertIn("run", verbs)
        overview = (CHECKOUT / "docs/command.md").read_text()
        described = {word for page in TOPICS for code in page.inline_code for word in code.split()}
        for verb in verbs:
            with self.subTest(verb):
                self.assertIn(f"`clrig {verb}", overview)
                self.assertIn("--help", options_of(verb))
                self.assertEqual(options_of(verb) - described, set())


class TheCheck(unittest.TestCase):
    """Each kind of mistake is found, and its correct twin passes."""

    def expect(self, page, right, wrong, fault):
        path = SCRATCH / "page.md"
        path.write_text(page.replace("@", right))
        self.assertEqual(faults_of(Page(path)), [])
        path.write_text(page.replace("@", wrong))
        self.assertIn(fault, "".join(faults_of(Page(path))))

    def test_quotation(self):
        self.expect("```c\n#include <stdio.h>\n...\n    int main(@) {\n```", "void", "", "no file")
        self.expect("- item\n\n      @ <CL/cl.h>", "#include", "include", "page.md:3: no file")
        self.expect("```diff\n- gone\n+ int main(@) {\n```", "...", "long", "no file")

    def test_command(self):
        self.expect("    clrig run --device @ -- ./app", "strict", "absent", "ends with 2")
        self.expect("```sh\n@\n```", "echo", "curl", "curl is neither run")

    def test_output(self):
        self.expect("    $ clrig run ./app\n    1 4 9 @\n    ...", "16", "15", "something else")
        self.expect("    $ echo a; echo b\n    a\n    @", "b", "", "something else")
        self.expect("    $ tools/test\n    @", "", "1 passed", "cannot be compared")

    def test_synopsis_and_inline_code(self):
        self.expect("    clrig run [@ N] -- PROGRAM", "--min-launches", "--seeds", "no option")
        self.expect("See `clrig @`.", "doctor", "nurse", "no verb nurse")

    def test_script_and_target(self):
        self.expect("```sh\ntools/@\n```", "test", "tset", "nor a script")
        self.expect("    bazel test //tests/docs:@", "manual_test", "gone", "no target")

    def test_exception(self):
        self.expect("<!-- tested by tools/@ -->\n\n    anything", "test", "gone", "no test")
        self.expect("<!-- not run@ -->\n```\nanything\n```", ": it needs a GPU", "", "no file")

    def test_link(self):
        self.expect("# The `first`, again\n[a](#the-first@)", "-again", "", "broken link")
        self.expect("| a |\n| - |\n| ![a](@) |", "page.md", "gone.png", "broken link gone.png")


if __name__ == "__main__":
    unittest.main()
