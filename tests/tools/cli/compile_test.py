#!/usr/bin/python3
"""clrig compile, and --binary."""

import shutil
import struct
import sys
import unittest
from pathlib import Path

sys.path.insert(0, "tests/support")
from clrig_command import CLRIG, SCRATCH, execute  # noqa: E402

HOST = Path("examples/vitis/host").absolute()
CARD = "--device", "xilinx-u250"
KERNEL = """#include "sum.h"
kernel void pair_sums(global const int* in, global int* out, int count) {
  for (int i = 0; i < count; ++i) out[i + SHIFT] = sum(in[i], in[i + 1]);
}
"""
HEADER = """#ifdef __cplusplus
#include <cstdint>
#endif
int sum(int a, int b) { return a + b; }
"""
CASE = """
buffers.a = { type = "int", data = [1, 2, 3] }
buffers.b = { type = "int", count = 2 }
steps = [{ kernel = "pair_sums", global = 1, args = { in = "a", out = "b", count = 2 } }]
expect.b = [3, 5]
"""


def xclbin(count_size):
    """A container whose one section is the metadata of pair_sums."""
    xml = f"""<project><platform><device><core><kernel name="pair_sums">
        <arg name="in_r" id="0" addressQualifier="1" hostSize="0x8" type="void*"/>
        <arg name="out_r" id="1" addressQualifier="1" hostSize="0x8" type="void*"/>
        <arg name="count" id="2" addressQualifier="0" hostSize="{count_size}" type="int"/>
        </kernel></core></device></platform></project>""".encode()
    return struct.pack("<304sQ136xI4xI20xQQ", b"xclbin2", 496 + len(xml), 1, 2, 496, len(xml)) + xml


class Project(unittest.TestCase):
    def setUp(self):
        self.folder = SCRATCH / self.id()
        self.write("src/k.cl", KERNEL)
        self.write("my headers/sum.h", HEADER)
        self.write("k.golden.toml", 'binary = "k.xclbin"' + CASE)

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())

    def read(self, name):
        return (self.folder / name).read_bytes()

    def clrig(self, status, *words):
        result = execute(CLRIG, *words, cwd=self.folder)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result.stdout + result.stderr

    def compile(self, status=0, *words, shift=0):
        return self.clrig(status, "compile", "-I", "my headers", f"-DSHIFT={shift}",
                          "-o", "k.xclbin", "src/k.cl", *words)


class Compile(Project):
    def test_the_binary_needs_none_of_its_files(self):
        self.assertEqual(self.compile(shift=1), "")
        shutil.rmtree(self.folder / "src")
        shutil.rmtree(self.folder / "my headers")
        self.folder = self.folder.rename(SCRATCH / "moved")
        self.assertRegex(self.clrig(1, "run", *CARD, HOST, "k.xclbin"),
                         r"kernel-out-of-bounds(.|\n)*k\.cl:3 .*out\[i \+ SHIFT\]")

    def test_a_header_that_a_macro_names_is_a_warning(self):
        self.write("src/sum.h", HEADER)
        self.write("src/k.cl", KERNEL.replace('"sum.h"', "NAME"))
        self.assertIn("must stay", self.compile(0, '-DNAME="sum.h"'))
        self.clrig(0, "golden", "k.golden.toml")

    def test_each_source_is_compiled_by_itself(self):
        self.write("src/other.cl", "int sum(int a, int b) { return a - b; }\n"
                                   "kernel void other(global int* x) { *x = sum(*x, 1); }")
        self.write("src/third.cpp", 'extern "C" void third(int* x) { *x = 1; }')
        self.compile(0, "src/other.cl", "src/third.cpp")
        self.clrig(0, "golden", "k.golden.toml")
        self.clrig(0, "compile", "-Imy headers", "-DSHIFT=0", "-o", "k.xclbin",
                   "src/other.cl", "src/k.cl")
        self.clrig(0, "golden", "k.golden.toml")
        self.assertIn("pair_sums", self.compile(1, "src/k.cl"))

    def test_a_failure_leaves_the_output_alone(self):
        self.compile()
        before = self.read("k.xclbin")
        self.write("bad.cl", "\nkernel void bad() { oops; }")
        self.write("bad.cfg", "[connectivity]\nnk=pairsums:2")
        self.assertRegex(self.compile(1, "bad.cl"), r"bad\.cl:2:.*oops")
        self.write("twin.cpp", 'extern "C" void twin(int* x) { *x = 1; }')
        self.assertIn("twin", self.compile(1, "twin.cpp", "twin.cpp"))
        self.assertIn("absent.cpp: No such file", self.compile(2, "absent.cpp"))
        self.assertIn("ends in .cl", self.compile(2, "bad.cfg"))
        self.assertIn("NAME=VALUE", self.compile(2, "-D", "a b"))
        self.assertIn("absent.cfg", self.compile(2, "--config", "absent.cfg"))
        self.assertRegex(self.compile(2, "--config", "bad.cfg"), 'bad.cfg:2: .*"pair_sums"')
        self.assertEqual(self.read("k.xclbin"), before)

    def test_a_source_needs_a_kernel(self):
        self.write("src/k.cl", HEADER)
        self.assertIn("no kernel", self.compile(1))

    def test_it_replaces_neither_a_bitstream_nor_an_input(self):
        self.write("k.xclbin", xclbin(4))
        self.assertIn("real xclbin", self.compile(2))
        self.assertEqual(self.read("k.xclbin"), xclbin(4))
        self.assertIn("also an input", self.clrig(2, "compile", "-o", "./src/k.cl", "src/k.cl"))

    def test_configurations_join_however_they_were_saved(self):
        units, banks = "[connectivity]\nnk=pair_sums:2\n", "connectivity.sp=pair_sums_2.in:DDR[3]\n"
        self.write("whole.cfg", units + banks)
        self.compile(0, "--config", "whole.cfg")
        whole = self.read("k.xclbin")
        self.assertIn(b"DDR[3]", whole)
        self.write("units.cfg", units.replace("\n", "\r\n").encode("utf-16"))
        self.write("banks.cfg", banks.encode("utf-8-sig"))
        self.compile(0, "--config", "banks.cfg", "--config", "units.cfg")
        self.assertEqual(self.read("k.xclbin"), whole)

    def test_a_binary_case_needs_no_compiler_on_the_device(self):
        self.write("src/k.cl", "typedef int word;\n" + HEADER +
                   KERNEL.partition("\n")[2].replace("int count", "word count"))
        case = 'source = "src/k.cl"\noptions = ["-DSHIFT=0"]' + CASE
        self.write("k.golden.toml", "binary = true\n" + case)
        for device in "fpga", "xilinx-u250":
            self.clrig(0, "golden", "--strict", "--device", device, "k.golden.toml")
        self.write("k.golden.toml", case)
        self.assertIn("CL_COMPILER_NOT_AVAILABLE",
                      self.clrig(1, "golden", "--device", "fpga", "k.golden.toml"))


class RealBinary(Project):
    def setUp(self):
        super().setUp()
        self.compile()
        self.write("re=al.xclbin", xclbin(4))

    def test_every_verb_takes_a_stand_in(self):
        option = "--binary", "re=al.xclbin=k.xclbin"
        for verb in "run", "explore", "sweep":
            self.clrig(0, verb, *CARD, *option, HOST, "re=al.xclbin")
        self.write("k.golden.toml", 'binary = "re=al.xclbin"' + CASE)
        self.assertIn("clrig compile", self.clrig(1, "golden", "k.golden.toml"))
        self.clrig(0, "golden", *option, "k.golden.toml")

    def test_the_reason_is_shown_even_if_the_host_hides_its_failure(self):
        self.write("cut.xclbin", xclbin(4)[:600])
        for name, reason in (("re=al.xclbin", "kernel pair_sums; run `clrig compile"),
                             ("cut.xclbin", "cut short"), ("src/k.cl", "neither")):
            shown = self.clrig(1, "run", *CARD, HOST, name)
            self.assertRegex(shown, f"{reason}.*CL_INVALID_BINARY")
            self.assertIn(reason, self.clrig(0, "run", *CARD, "sh", "-c", f"'{HOST}' {name}; true"))

    def test_a_wrong_pair_runs_nothing(self):
        self.write("wide.xclbin", xclbin(8))
        self.write("cut.xclbin", xclbin(4)[:600])
        for pair, reason in (("wide.xclbin=k.xclbin", '"count".* 8 bytes in the bitstream, and 4'),
                             ("cut.xclbin=k.xclbin", "cut short"),
                             ("k.xclbin=wide.xclbin", "the real one comes first"),
                             ("wide.xclbin=src/k.cl", "the stand-in would get CL_INVALID_BINARY"),
                             ("absent=k.xclbin", "absent: No such file"),
                             ("k.xclbin", "takes REAL=STAND_IN")):
            self.assertRegex(self.clrig(2, "run", "--binary", pair, "touch", "ran"), reason)
        self.assertFalse((self.folder / "ran").exists())
        self.assertIn("needs --backend sim",
                      self.clrig(2, "run", "--backend=pocl", "--binary=a=b", "true"))


if __name__ == "__main__":
    unittest.main()
