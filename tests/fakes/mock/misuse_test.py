#!/usr/bin/python3
"""A matcher or an action on a call that it does not fit stops the compiler, which says why."""

import re
import subprocess
import unittest
from pathlib import Path

# Each clause is put on clFlush, which has nothing for any of them to read or write.
MISUSES = {
    "With(SetsArg(0, 1.0f))": "SetsArg is for clSetKernelArg",
    "With(SetsArg(0, testing::Gt(1)))": "a matcher needs the value's type",
    "With(SetsLocalArg(0, 4))": "SetsLocalArg is for clSetKernelArg",
    "With(HasPattern(1))": "HasPattern is for clEnqueueFillBuffer",
    "With(HasData<int>(testing::_))": "HasData is for clEnqueueWriteBuffer",
    'With(HasSource(""))': "HasSource is for clCreateProgramWithSource",
    "With(WaitsForNothing())": "this call has no wait list",
    "With(HasMemObjects(testing::_))": "this call takes no list of memory objects",
    "With(HasDevices(testing::_))": "this call takes no list of devices",
    "With(HasGlobalSize(1))": "work sizes and offsets are for clEnqueueNDRangeKernel",
    "With(HasGlobalSize(1, 2, 3, 4))": "a range has 1 to 3 sizes",
    "With(HasRegion(1))": "this call has no such origin or region",
    "With(IsBlocking())": "this call has no blocking flag",
    'With(HasParam<"queue">(1))': "this call has no parameter of that name",
    "WillOnce(ReturnHandle(cl_mem{}))": "this call does not return that type of handle",
    "WillOnce(ReturnNewHandle())": "this call does not return a handle",
    "WillOnce(ReturnNewEvent())": "this call has no event to write",
    "WillOnce(ReturnData<int>({}))": "ReturnData is for clEnqueueReadBuffer",
    "WillOnce(ReturnMapping(nullptr))": "ReturnMapping is for clEnqueueMapBuffer",
    "WillOnce(ReturnList<cl_kernel>({}))": "this call does not return a list of that type",
    'WillOnce(ReturnInfo(""))': "this call is not a clGet*Info query",
    "WillOnce(ReturnInfo(CL_COMPLETE))": "a scalar needs its type",
    "WillOnce(ReturnInfo<bool>(true))": "OpenCL's truth values are cl_bool",
    "WillOnce(ReturnBinaries({}))": "ReturnBinaries is for clGetProgramInfo",
    "WillOnce(RejectBinaries({}))": "RejectBinaries is for clCreateProgramWithBinary",
    "WillOnce(RunCallback())": "RunCallback is for clBuildProgram",
}


def compiler_errors(clauses: list[str]) -> str:
    lines = ['#include "clrig/fakes/mock/mock_api.h"', "using namespace clrig;"]
    for number, clause in enumerate(clauses):
        lines.append(f"void Test{number}(MockApi& api) {{ EXPECT_CALL(api, clFlush).{clause}; }}")
    includes = [f"-I{folder}" for folder in Path().glob("**/_virtual_includes/*")]
    command = ["g++", "-std=c++20", "-fsyntax-only", *includes, "-xc++", "-"]
    return subprocess.run(command, input="\n".join(lines), capture_output=True, text=True).stderr


class MisuseTest(unittest.TestCase):
    def test_each_misuse_gets_its_own_message(self) -> None:
        errors = compiler_errors(list(MISUSES))
        messages = "\n".join(re.findall("error: static assertion failed: (.*)", errors))
        missing = [clause for clause, why in MISUSES.items() if f"clrig: {why}" not in messages]
        self.assertEqual(missing, [], messages or errors)


if __name__ == "__main__":
    unittest.main()
