"""A small C project in a folder of its own, which a test edits, builds and checks."""

import json
import unittest
from pathlib import Path
from typing import Any

from clrig_command import CLRIG, SCRATCH, Result, Word, execute

HEAD = """#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
static cl_device_id device;
static cl_context context;
static void Open(void) {
  context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
  clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof device, &device, NULL);
}
static void Launch(const char* source) {
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "k", NULL);
  cl_mem buffer = clCreateBuffer(context, 0, 4, NULL, NULL);
  const size_t one = 1;
  clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL);
  clFinish(queue);
  clReleaseMemObject(buffer), clReleaseKernel(kernel), clReleaseProgram(program);
  clReleaseCommandQueue(queue);
}
// Too long to count as a thin wrapper.
static cl_mem Make(void) {
  volatile int x = 0;
  x++, x++, x++, x++, x++, x++, x++, x++, x++, x++, x++, x++, x++, x++, x++, x++, x++, x++;
  x++, x++, x++, x++, x++, x++, x++, x++, x++, x++, x++, x++, x++, x++, x++, x++, x++, x++;
  return clCreateBuffer(context, 0, 16, NULL, NULL);
}
"""
LEAK = "clCreateBuffer(context, 0, 4, NULL, NULL);"
OTHER_LEAK = "clCreateBuffer(context, 0, 8, NULL, NULL);"


def launch(kernel: str) -> str:
    return f"Launch({json.dumps(kernel, ensure_ascii=False)});"


class ProjectTest(unittest.TestCase):
    def setUp(self) -> None:
        self.root = (SCRATCH / self.id() / "project").resolve()
        (self.root / ".git").mkdir(parents=True)
        self.source = self.root / "src/app.c"
        self.app = self.root / "app"

    def compile(self, *words: Word, cwd: Path | None = None) -> None:
        result = execute("gcc", "-g", *words, "-lOpenCL", cwd=cwd or self.root)
        self.assertEqual(result.returncode, 0, result.stderr)

    def build(self, *lines: str, above: str = "", end: str = "clReleaseContext(context);",
              flags: tuple[Word, ...] = ()) -> None:
        self.source.parent.mkdir(exist_ok=True)
        body = "\n".join(["int main(void) {", "Open();", *lines, end, "return 0;", "}", ""])
        self.source.write_text(above + HEAD + body)
        self.compile(self.source.relative_to(self.root), "-o", self.app, *flags)

    def line_of(self, text: str) -> int:
        lines = self.source.read_text().splitlines()
        return max(number for number, line in enumerate(lines, 1) if text in line)

    def clrig(self, status: int, *words: Word, cwd: Path | None = None, **options: Any) -> Result:
        result = execute(CLRIG, *words, cwd=cwd or self.root, **options)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result
