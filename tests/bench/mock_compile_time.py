#!/usr/bin/python3
"""Compares the CPU time to compile a test file that uses MockApi and one that uses only GoogleMock.

Exits with 1 if a ratio is over the target.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

TARGET = 1.5
CHECKOUT = Path(__file__).resolve().parents[2]

GMOCK = "#include <gmock/gmock.h>\n"
CLRIG = '#include "clrig/fakes/mock/mock_api.h"\n'

PLAIN_TEST = "TEST(Host, Adds) { EXPECT_EQ(1 + 1, 2); }\n"

# The smallest mock that MOCK_TEST could use instead: just the methods that it names.
OWN_MOCK = """
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
struct Mock {
  MOCK_METHOD(cl_mem, clCreateBuffer, (cl_context, cl_mem_flags, size_t, void*, cl_int*));
  MOCK_METHOD(cl_int, clSetKernelArg, (cl_kernel, cl_uint, size_t, const void*));
  MOCK_METHOD(cl_int, clFinish, (cl_command_queue));
};
"""
MOCK_TEST = """
void RunHost(Mock& api);
TEST(Host, Runs) {
  using testing::_;
  testing::StrictMock<Mock> api;
  EXPECT_CALL(api, clCreateBuffer(_, _, 64, _, _)).WillOnce(testing::Return(nullptr));
  EXPECT_CALL(api, clSetKernelArg(_, 0, _, _)).WillOnce(testing::Return(CL_SUCCESS));
  EXPECT_CALL(api, clFinish).WillOnce(testing::Return(CL_OUT_OF_RESOURCES));
  RunHost(api);
}
"""

# The same test with GoogleMock alone, and with MockApi.
PAIRS = {
    "no expectation": (GMOCK + PLAIN_TEST, CLRIG + PLAIN_TEST),
    "three expectations": (
        GMOCK + OWN_MOCK + MOCK_TEST,
        CLRIG + "using Mock = clrig::MockApi;" + MOCK_TEST,
    ),
}


def cpu_seconds(command: list[str], source: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, input=source, text=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compiler", default="g++")
    parser.add_argument("--optimize", default="0", metavar="LEVEL", help="as in -O (default: 0)")
    parser.add_argument("--rounds", type=int, default=3, help="the fastest counts (default: 3)")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")

    ratios = []
    print(f"{'test file':20}{'GoogleMock':>12}{'MockApi':>10}{'ratio':>8}")
    with tempfile.TemporaryDirectory() as include:
        Path(include, "clrig").symlink_to(CHECKOUT)
        command = [options.compiler, "-std=c++20", f"-O{options.optimize}", f"-I{include}"]
        command += ["-c", "-o", os.devnull, "-xc++", "-"]
        for name, pair in PAIRS.items():
            # In turns, so that a change in the machine's load falls on both.
            rounds = [[cpu_seconds(command, text) for text in pair] for _ in range(options.rounds)]
            alone, with_mock = (min(times) for times in zip(*rounds))
            ratios.append(with_mock / alone)
            print(f"{name:20}{alone:10.2f} s{with_mock:8.2f} s{ratios[-1]:8.2f}", flush=True)
    met = max(ratios) <= TARGET
    print(f"target of {TARGET}: {'met' if met else 'MISSED'}")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
