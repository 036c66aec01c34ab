"""Checks the code blocks of a page. manual_test.py gives the rules."""

import functools
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from clrig_command import CLRIG, ENVIRONMENT, SCRATCH, execute
from pages import Block, Page

CHECKOUT = Path(__file__).resolve().parents[2]
QUOTED_FOLDERS = ("examples", "testdata", "tests/install")
# Lines that start with one of these are run. None of them builds clrig or changes the machine.
RUNNABLE = {"clrig", "./clrig", "./app", "c++", "cat", "cc", "clinfo", "cp", "echo", "mcs", "sed"}


class Unaccounted(AssertionError):
    pass


def unindented(text: str) -> str:
    return "".join(f"{line.strip()}\n" for line in text.splitlines())


def pattern(text: str) -> str:
    return "".join(r"(?:.*\n)*?" if line == "...\n"
                   else ".*".join(map(re.escape, line.split("...")))
                   for line in unindented(text).splitlines(keepends=True))


@functools.cache
def quotable_texts() -> list[str]:
    return [unindented(path.read_text(encoding="utf-8", errors="replace"))
            for folder in QUOTED_FOLDERS for path in (CHECKOUT / folder).rglob("*")
            if path.is_file()]


def check_quotation(text: str) -> None:
    wanted = re.compile(f"(?m)^{pattern(text)}")
    if not any(map(wanted.search, quotable_texts())):
        raise Unaccounted(f"no file in {', '.join(QUOTED_FOLDERS)} has these lines:\n{text}")


@functools.cache
def options_of(verb: str) -> set[str]:
    result = execute(CLRIG, verb, "--help")
    if f"Usage: clrig {verb}" not in result.stdout:
        raise Unaccounted(f"clrig has no verb {verb}")
    return set(re.findall(r"(?m)^  (?:-\w,)?(--[\w-]+)", result.stdout))


def check_options(command: str) -> None:
    """Holds `clrig VERB --option ...` to the verb's help. Any other text passes."""
    if match := re.match(r"(?:\./)?clrig ([a-z]+)\b(.*?)(?: -- |$)", command):
        if unknown := set(re.findall(r"--[\w-]+", match[2])) - options_of(match[1]):
            raise Unaccounted(f"clrig {match[1]} has no option {', '.join(sorted(unknown))}")


def check_target(label: str) -> None:
    package, _, name = label.removeprefix("//").partition(":")
    if package.endswith("..."):
        found = (CHECKOUT / package.removesuffix("...")).is_dir()
    else:
        build = CHECKOUT / package / "BUILD"
        declaration = f'name = "{name or Path(package).name}"'
        found = build.is_file() and (name == "all" or declaration in build.read_text())
    if not found:
        raise Unaccounted(f"there is no target {label}")


def is_script(word: str) -> bool:
    return "/" in word and (CHECKOUT / word).is_file() and os.access(CHECKOUT / word, os.X_OK)


def commands_of(text: str) -> list[tuple[str, str]]:
    """Each command with the output that is shown for it."""
    if text.startswith("$ "):
        return [part.partition("\n")[::2] for part in re.split(r"(?m)^\$ ", text)[1:]]
    return [(line, "") for line in text.replace("\\\n", "").splitlines() if line.strip()]


class Shell:
    """A folder in which the commands of one page run, in their order."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(dir=SCRATCH))
        for name in ("examples", "testdata"):
            shutil.copytree(CHECKOUT / name, self.folder / name)
        shutil.copy(CHECKOUT / "fakes/scripts/guests/ClrigTest.cs", self.folder)
        (self.folder / "clrig").symlink_to(CLRIG)
        (self.folder / "app").symlink_to(Path("examples/link_seam/c_host").absolute())

    def check(self, command: str, shown: str) -> None:
        program, *words = command.partition(" #")[0].split()
        if program in RUNNABLE and not re.search(r"\[(OPTIONS|--)", command):
            self.run(command, shown)
        elif shown:
            raise Unaccounted(f"{program} is not run, so its output cannot be compared")
        elif program in RUNNABLE:
            check_options(command)
        elif program == "bazel" or is_script(program):
            for word in words:
                if word.startswith("//"):
                    check_target(word)
        else:
            raise Unaccounted(f"{program} is neither run nor a script of the checkout")

    def run(self, command: str, shown: str) -> None:
        result = subprocess.run(
            ["bash", "-c", command], cwd=self.folder, stdin=subprocess.DEVNULL,
            env=ENVIRONMENT | {"PATH": f"{self.folder}:/usr/bin:{ENVIRONMENT['PATH']}",
                               "XDG_CACHE_HOME": str(SCRATCH / "cache")},
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", timeout=250)
        if shown and not re.fullmatch(pattern(shown), unindented(result.stdout)):
            raise Unaccounted(f"`{command}` prints something else:\n{result.stdout}")
        if not shown and result.returncode != 0:
            raise Unaccounted(f"`{command}` ends with {result.returncode}:\n{result.stdout}")


def is_shell(block: Block) -> bool:
    if block.language:
        return block.language in ("sh", "console")
    program = block.text.split()[0]
    return program in RUNNABLE | {"$", "bazel"} or is_script(program)


def check_block(block: Block, shell: Shell) -> None:
    if match := re.fullmatch(r"tested by (\S+)", block.comment):
        if not (CHECKOUT / match[1]).is_file():
            raise Unaccounted(f"there is no test {match[1]}")
    elif block.comment.startswith("not run: "):
        pass
    elif is_shell(block):
        for command, shown in commands_of(block.text):
            shell.check(command, shown)
    elif block.language == "diff":
        check_quotation("\n".join(line[1:] for line in block.text.splitlines()
                                  if not line.startswith("-")))
    else:
        check_quotation(block.text)


def faults_of(page: Page) -> list[str]:
    shell = Shell()
    checks = [(f":{block.line}", functools.partial(check_block, block, shell))
              for block in page.blocks]
    checks += [("", functools.partial(check_options, code)) for code in page.inline_code]
    faults = [f"{page.path.name}: broken link {link}" for link in page.broken_links()]
    for line, check in checks:
        try:
            check()
        except Unaccounted as fault:
            faults.append(f"{page.path.name}{line}: {fault}")
    return faults
