#!/usr/bin/python3
"""Names one address of a program in each form that compilers and packagers give it."""

import os
import select
import shutil
import socket
import subprocess
import tempfile
import unittest
from pathlib import Path

SYMBOLIZE = Path("tests/fakes/report/symbolize").resolve()
CLANG = next((f"clang++-{n}" for n in range(30, 13, -1) if shutil.which(f"clang++-{n}")), None)

# Both files have a copy of Shared, and the linker drops the second.
SOURCES = {
    "shared.h": """extern "C" int printf(const char*, ...);
        extern "C" char __executable_start[];
        [[gnu::noinline]] inline int Shared(int n) { return printf("%.0d", n); }""",
    "first.cc": """#include "shared.h"
        int First() { return Shared(0) + 1; }
        [[gnu::noinline]] int Here() {
          return printf("%lx", (char*)__builtin_return_address(0) - 1 - (char*)BIAS);
        }""",
    "main.cc": """#include "shared.h"
        int Here();
        namespace app {
        [[gnu::always_inline]] inline int Inner() { return Here() + 1; }
        [[gnu::always_inline]] inline int Mid(int n) { if (int m = n) n = Inner() + m; return n; }
        template <class T> [[gnu::noinline]] int Run(T n) { return Shared(0) + Mid(n) + 1; }
        }
        int main(int argc, char**) { return app::Run(argc) == 0; }""",
}
LINES = ["Inner main.cc:4", "Mid main.cc:5", "Run<int> main.cc:6"]
NAME = ["Run<int> :0"]


class DebugInformationTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name, text in SOURCES.items():
            (self.folder / name).write_text(text)

    def execute(self, *command, **variables):
        return subprocess.run(command, cwd=self.folder, env={**os.environ, **variables}, text=True,
                              stdout=subprocess.PIPE, check=True, timeout=60).stdout

    def build(self, *flags, compiler="g++", output="app"):
        bias = "0" if "-no-pie" in flags else "__executable_start"
        self.execute(compiler, "-O1", f"-DBIAS={bias}", *flags, "first.cc", "main.cc", "-o", output)

    def separate(self, debug_file):
        self.execute("objcopy", "--only-keep-debug", "app", debug_file)
        self.execute("objcopy", "--strip-all", f"--add-gnu-debuglink={debug_file}", "app")

    def frames(self, **variables):
        """Without namespaces and folders, which depend on the compiler and its level of detail."""
        output = self.execute(SYMBOLIZE, self.folder / "app", self.execute("./app"), **variables)
        places = [line.rpartition(" ") for line in output.splitlines()]
        return [f"{name.split('::')[-1]} {place.split('/')[-1]}" for name, _, place in places]

    def check_every_form(self, compiler):
        for flags in ["-gdwarf-4", "-gdwarf-5", "-g1", "-g -O0", "-g -gz", "-g -no-pie",
                      "-gdwarf-4 -gsplit-dwarf", "-gdwarf-5 -gsplit-dwarf",
                      "-g -ffunction-sections -Wl,--gc-sections", "-gdwarf-4 -fuse-ld=gold"]:
            with self.subTest(flags):
                self.build(*flags.split(), compiler=compiler)
                self.assertEqual(self.frames(), LINES)

    def test_reads_what_gcc_writes(self):
        self.check_every_form("g++")

    @unittest.skipUnless(CLANG, "no clang")
    def test_reads_what_clang_writes(self):
        self.check_every_form(CLANG)

    def test_keeps_the_line_when_split_files_are_gone(self):
        self.build("-g", "-gsplit-dwarf")
        for path in self.folder.glob("*.dwo"):
            path.unlink()
        self.assertEqual(self.frames(), ["Run<int> main.cc:4"])

    def test_falls_back_to_symbols_and_then_to_nothing(self):
        self.build("-rdynamic")
        self.assertEqual(self.frames(), NAME)
        self.build("-rdynamic", "-s")
        self.assertEqual(self.frames(), NAME)
        self.build("-s")
        self.assertEqual(self.frames(), [" :0"])

    def test_finds_a_separate_file_unless_it_is_of_another_build(self):
        (self.folder / ".debug").mkdir()
        for build_id in "sha1", "none":
            for debug_file in "app.debug", ".debug/app":
                with self.subTest(build_id=build_id, debug_file=debug_file):
                    self.build("-g", f"-Wl,--build-id={build_id}")
                    self.separate(debug_file)
                    self.assertEqual(self.frames(), LINES)
                    self.build("-g", "-O0", f"-Wl,--build-id={build_id}", output=debug_file)
                    self.assertEqual(self.frames(), [" :0"])

    def test_asks_no_server_for_a_missing_file(self):
        server = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        variables = {"DEBUGINFOD_URLS": f"http://127.0.0.1:{server.getsockname()[1]}",
                     "DEBUGINFOD_CACHE_PATH": str(self.folder / "cache"), "DEBUGINFOD_TIMEOUT": "1"}
        for build_id in "sha1", "none":
            self.build("-g", f"-Wl,--build-id={build_id}")
            self.separate("app.debug")
            (self.folder / "app.debug").unlink()
            self.assertEqual(self.frames(**variables), [" :0"])
        self.assertEqual(select.select([server], [], [], 0)[0], [])
        self.assertFalse((self.folder / "cache").exists())


if __name__ == "__main__":
    unittest.main()
