#!/usr/bin/python3
"""`clrig golden --new`: its cases must run, and pass once they are updated."""

import tomllib
import unittest

import numpy as np
from golden_folder import InFolder

SAXPY = """kernel void saxpy(float a, global const float* x, global float* y, int n) {
  int i = get_global_id(0);
  if (i < n) y[i] = a * x[i];
}
"""

MANY = """typedef float real;
typedef struct { float gain; char shift; } Settings;
struct point { float x, y; };

kernel void transpose(global const real* in, global real* out, uint width, uint height) {
  size_t x = get_global_id(0), y = get_global_id(1);
  out[x * height + y] = in[y * width + x];
}
kernel __attribute__((reqd_work_group_size(24, 1, 1)))
void reverse(global int3* values, local int3* tile) {
  tile[get_local_id(0)] = values[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  values[get_global_id(0)] = tile[23 - get_local_id(0)];
}
kernel void smooth(constant float* in, global float* out) {
  int i = get_global_id(0);
  out[i - 1] = in[i - 1];
}
kernel void spread(global short* out) { out[3 * get_global_id(0)] = 0; }
kernel void place(global struct point* points, Settings settings) {
  points[get_global_id(0)].x = settings.gain + 1;
}
kernel void invert(read_only image2d_t in, sampler_t sampler, write_only image2d_t out) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imageui(out, at, 255 - read_imageui(in, sampler, at));
}
kernel void idle(int unused) {}
"""


class New(InFolder):
    def test_a_starter_passes_after_an_update(self):
        self.write("saxpy.cl", SAXPY)
        self.assertIn("wrote saxpy.golden.toml with 1 case", self.golden("--new", "saxpy.cl"))
        self.assertEqual(self.names(), ["saxpy.cl", "saxpy.golden.toml"])
        case = tomllib.loads((self.folder / "saxpy.golden.toml").read_text())
        self.assertEqual(case["steps"][0]["args"], {"a": 2, "x": "x", "y": "y", "n": 64})
        self.assertEqual(case["expect"], {"y": {"data": "saxpy.y.npy"}})
        self.golden("--update", ".")
        self.assertEqual(len(set(np.load(self.folder / "saxpy.y.npy"))), 64)
        self.golden(".")
        self.write("saxpy.cl", SAXPY.replace("a * x", "a + x"))
        self.golden(".", status=1)

    def test_each_kernel_gets_a_case_or_a_reason(self):
        self.write("many.cl", MANY)
        output = self.golden("--new", "many.cl")
        self.assertIn('kernel "idle" is left out: it takes no buffer or image', output)
        self.assertNotIn("does not run", output)
        cases = tomllib.loads((self.folder / "many.golden.toml").read_text())["cases"]
        self.assertCountEqual([case["name"] for case in cases],
                              ["transpose", "reverse", "smooth", "spread", "place", "invert"])
        self.golden("--update", ".")
        self.assertIn("6 passed", self.golden("."))
        self.assertEqual(np.load(self.folder / "many.invert.out.npy").shape, (16, 16, 4))

    def test_finds_a_header_beside_a_source_with_an_odd_name(self):
        self.write("src/real.h", "typedef float real;\n")
        self.write('src/a "é".cl', '\ufeff#include "real.h"\r\n' + SAXPY.replace("float", "real"))
        self.golden("--new", 'src/a "é".cl')
        self.golden("--update", ".")
        self.golden(".")

    def test_nothing_is_overwritten(self):
        self.write("saxpy.cl", SAXPY)
        data = self.write("saxpy.y.npy", "mine")
        self.golden("--new", "saxpy.cl")
        self.golden("--update", ".")
        case = self.write("saxpy.golden.toml", "edited")
        self.assertIn("never overwrites", self.golden("--new", "saxpy.cl", status=2))
        self.assertEqual((data.read_text(), case.read_text()), ("mine", "edited"))

    def test_says_when_no_guess_runs(self):
        self.write("far.cl", "kernel void far(global int* x) { x[-2] = 1; }")
        self.assertIn('edit the case of kernel "far", which does not run yet',
                      self.golden("--new", "far.cl"))

    def test_bad_sources_are_named_and_leave_nothing(self):
        self.write("broken.cl", "kernel void k(global int* x) { x[0] = missing; }")
        self.write("none.cl", "int f(void) { return 1; }")
        self.write("empty.cl", "")
        names = self.names()
        output = self.golden("--new", *names, "absent.cl", status=2)
        for cause in ["broken.cl:1:", "none.cl: it has no kernel", "empty.cl: the file is empty",
                      "absent.cl: No such file"]:
            self.assertIn(cause, output)
        self.assertEqual(self.names(), names)


if __name__ == "__main__":
    unittest.main()
