#!/usr/bin/python3
"""`clrig golden --update`, and what failing cases leave. NumPy reads each file that is written."""

import re
import unittest
from pathlib import Path

import numpy as np
from golden_folder import InFolder

SIX = [0, 1, 2, 3, 4, 5.5]
DTYPES = {"char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4",
          "long": "i8", "ulong": "u8", "half": "f2", "float": "f4", "double": "f8"}


class WithCases(InFolder):
    def case(self, name="a", data=SIX, expect='"x.npy"', type="float", more=""):
        """A case whose buffer comes back as it went."""
        self.write("k.cl", "kernel void k(global float* x) { x[0] = 1; }")
        return self.write(f"{name}.golden.toml", f"""source = "{self.folder}/k.cl"
buffers.x = {{ type = "{type}", data = {data}{more} }}
steps = [{{ read = "x" }}]
expect.x = {expect}
""")

    def save(self, values, name="x.npy", dtype="f4"):
        with open(self.folder / name, "wb") as file:
            np.save(file, np.asarray(values, dtype))
        return self.folder / name

    def assert_holds(self, path, values, dtype="f4"):
        np.testing.assert_array_equal(np.load(self.folder / path), np.array(values, dtype),
                                      strict=True)


class Update(WithCases):
    def test_rewrites_only_what_differs_and_says_how(self):
        self.case()
        self.save([0, 1, 2, 3.25, 4, 9])
        self.case("b", expect='{ data = "near.npy", abs = 1 }')
        near = self.save([0, 1, 2, 3, 4, 5], "near.npy")
        before, names = near.stat(), self.names()
        output = self.golden("--update", "a.golden.toml", "b.golden.toml")
        self.assertIn("  updated x.npy: 2 of 6 values changed, most of all x[5] from 9 to 5.5\n",
                      output)
        self.assert_holds("x.npy", SIX)
        self.assertEqual((near.stat().st_ino, near.stat().st_mtime_ns),
                         (before.st_ino, before.st_mtime_ns))
        self.assertEqual(self.names(), names)
        self.golden(".")

    def test_keeps_shape_type_permissions_and_link(self):
        self.case()
        real = self.save(np.asfortranarray(np.zeros((2, 3))), "real.npy", "f8")
        real.chmod(0o440)
        (self.folder / "x.npy").symlink_to("real.npy")
        old = real.read_bytes()
        with real.open("rb") as reader:
            self.golden("--update", ".")
            self.assertEqual(reader.read(), old)
        self.assert_holds(real, [SIX[:3], SIX[3:]], "f8")
        self.assertEqual(real.stat().st_mode & 0o777, 0o440)
        self.assertTrue((self.folder / "x.npy").is_symlink())

    def test_changes_a_type_that_would_not_be_exact(self):
        self.case(data="[0.1, nan]")
        self.save([0, 0], dtype="f2")
        self.assertIn("; 1 became NaN; the file now holds float, since half would not be exact",
                      self.golden("--update", "."))
        self.assert_holds("x.npy", [0.1, np.nan])

    def test_creates_missing_files_of_each_type(self):
        for name in DTYPES:
            self.case(name, [1, 2, 3, 4, 5, 127], f'"new/{name}.npy"', name + "3")
        self.assertIn('int.npy: 2 elements of int3 from "x"', self.golden("--update", "."))
        for name, dtype in DTYPES.items():
            self.assert_holds(f"new/{name}.npy", [[1, 2, 3], [4, 5, 127]], dtype)
        self.golden(".")

    def test_keeps_raw_files_raw_with_their_padding_or_without(self):
        files = {"packed.bin": SIX, "padded.raw": [0, 1, 2, 0, 3, 4, 5.5, 0]}
        for name, values in files.items():
            self.case(name, expect=f'"{name}"', type="float3")
            np.zeros(len(values), "f4").tofile(self.folder / name)
        self.case("stated", expect='{ data = { file = "x.dat", format = "raw" } }')
        np.zeros(6, "f4").tofile(self.folder / "x.dat")
        self.golden("--update", ".")
        for name, values in (files | {"x.dat": SIX}).items():
            self.assertEqual(np.fromfile(self.folder / name, "f4").tolist(), values)
        self.golden(".")

    def test_says_why_other_values_stay_and_leaves_the_actual_ones(self):
        table = self.write("x.csv", "1,1,1,1,1,1\n")
        inline = 'cannot update "x": line 4 of the case gives its values'
        for expect, reason in [("[1, 1, 1, 1, 1, 1]", inline), ("{ fill = 1 }", inline),
                               ("{ random = { seed = 1 } }", inline),
                               ('"x.csv"', "cannot update x.csv: a text file")]:
            self.case(expect=expect)
            output = self.golden("--update", "a.golden.toml", status=1)
            self.assertIn(reason, output)
            self.assert_holds(re.search('actual "x": (.*)', output)[1], SIX)
        self.assertEqual(table.read_text(), "1,1,1,1,1,1\n")

    def test_never_flips_a_shared_file(self):
        self.case("a", [1])
        self.case("b", [2], '"./x.npy"')
        for start, kept in [(0, 1), (1, 1)]:
            self.save([start])
            self.assertIn('cannot update ./x.npy: "x" of a.golden.toml needs other values in it',
                          self.golden("--update", "a.golden.toml", "b.golden.toml", status=1))
            self.assert_holds("x.npy", [kept])

    def test_knows_the_files_that_cases_inherit(self):
        self.save([1])
        self.write("k.cl", "kernel void k(void) {}")
        self.write("a.golden.toml", """source = "k.cl"
buffers = { x = { type = "float", data = [1] }, y = { type = "int", data = [1] } }
steps = [{ read = "x" }]
expect.x = "x.npy"
cases = [{ name = "one", expect.y = [1] },
         { name = "two", buffers.x = { type = "float", data = [2] } }]
""")
        self.assertIn("a.golden.toml:one needs other", self.golden("--update", ".", status=1))
        self.assert_holds("x.npy", [1])

    def test_cases_that_agree_may_share_a_file(self):
        self.case("a")
        self.case("b")
        self.golden("--update", ".")
        self.golden(".")

    def test_spares_an_input(self):
        case = self.case(data='"x.npy"')
        case.write_text(case.read_text().replace(
            'read = "x"', 'kernel = "k", global = 1, args = ["x"]'))
        self.save([7])
        self.assertIn("it is also an input of the case", self.golden("--update", ".", status=1))
        self.assert_holds("x.npy", [7])

    def test_spares_the_input_of_another_case(self):
        self.case("a", [1])
        self.case("b", '"x.npy"', "[7]")
        self.save([7])
        self.assertIn("also an input of ./b.golden.toml", self.golden("--update", ".", status=1))
        self.assert_holds("x.npy", [7])

    def test_records_nothing_that_was_not_copied_back(self):
        case = self.case(data=[1], more=", copy_back = false")
        case.write_text(case.read_text().replace(
            'read = "x"', 'kernel = "k", global = 1, args = ["x"]'))
        self.save([7])
        self.assertIn("nothing copies it back", self.golden("--update", ".", status=1))
        self.assert_holds("x.npy", [7])

    def test_says_what_to_do_with_a_file_of_another_size(self):
        self.case()
        self.save([7])
        self.assertIn("to have it written anew", self.golden("--update", ".", status=2))
        self.assert_holds("x.npy", [7])

    def test_records_nothing_that_was_read_past_an_end(self):
        self.write("grey.cl", """kernel void grey(global const uchar* rgb, global uchar* out) {
  out[get_global_id(0)] = rgb[3 * get_global_id(0) + 1];
}""")
        self.golden("--new", "grey.cl")
        self.golden("--update", ".")
        self.golden("--backend=pocl", ".")
        (self.folder / "grey.out.npy").unlink()
        case = self.folder / "grey.golden.toml"
        case.write_text(re.sub(r"count = \d+", "count = 64", case.read_text()))
        self.assertIn("error[kernel-out-of-bounds]", self.golden("--update", ".", status=1))
        self.assertNotIn("grey.out.npy", self.names())

    def test_names_the_line_of_a_read_just_outside_whose_value_does_not_show(self):
        self.write("cases/pairs.cl", """kernel void pairs(global const int* x, global int* y) {
  volatile int next = x[get_global_id(0) + 1];
  y[get_global_id(0)] = 1;
}""")
        self.write("cases/pairs.golden.toml", """source = "pairs.cl"
buffers.x = { type = "int", count = 4, fill = 1 }
buffers.y = { type = "int", count = 4 }
steps = [{ kernel = "pairs", global = 4, args = ["x", "y"] }]
expect.y = { data = "../y.npy" }""")
        self.assertRegex(self.golden("--update", "cases", status=1),
                         r"work-item \(3\) +cases/pairs.cl:2 +volatile int next")
        self.assertNotIn("y.npy", self.names())

    def test_is_refused_in_ci(self):
        self.case()
        self.assertIn("CI is set", self.golden("--update", ".", status=2, CI="true"))
        self.assertNotIn("x.npy", self.names())


class Artifacts(WithCases):
    def test_failing_cases_share_a_new_folder_away_from_the_cases(self):
        for name in ["one/a", "two/a"]:
            self.case(name, expect='"../x.npy"')
        self.save(np.zeros((2, 3)))
        names = self.names()
        output = self.golden("--jobs", "2", ".", status=1)
        paths = {Path(path) for path in re.findall('(?:actual|picture of) "x": (.*)', output)}
        [folder] = self.temporary.glob("clrig-golden-*")
        self.assertEqual((len(paths), set(folder.iterdir())), (4, paths))
        for path in folder.glob("*.npy"):
            self.assert_holds(path, [SIX[:3], SIX[3:]])
        for path in folder.glob("*.png"):
            self.assertEqual(path.read_bytes()[:4], b"\x89PNG")
        self.assertEqual(self.names(), names)

    def test_a_picture_needs_two_dimensions(self):
        self.case(expect="{ fill = 0 }")
        self.assertNotIn("picture", self.golden(".", status=1))
        self.case(expect="{ fill = 0 }", more=", shape = [3, 2]")
        self.assertIn("picture", self.golden(".", status=1))

    def test_passing_cases_leave_nothing(self):
        self.case(expect=SIX)
        self.golden("--artifacts", "out", ".")
        self.assertNotIn("out", self.names())

    def test_the_option_comes_before_bazels_folder(self):
        self.case(expect="{ fill = 0 }")
        self.assertIn(": bazel/a.x.", self.golden(".", status=1,
                                                  TEST_UNDECLARED_OUTPUTS_DIR="bazel"))
        self.assertIn(": own/a.x.", self.golden("--artifacts", "own", ".", status=1,
                                                TEST_UNDECLARED_OUTPUTS_DIR="bazel"))

    def test_names_stay_in_the_folder(self):
        self.write("k.cl", "kernel void k(void) {}")
        self.write("a.golden.toml", f"""source = "k.cl"
buffers."../x" = {{ type = "float", data = [1] }}
steps = [{{ read = "../x" }}]
expect."../x" = [2]
cases = [{{ name = "../../up" }}, {{ name = "/up" }}, {{ name = "{'long' * 100}" }}]
""")
        self.golden("--artifacts", "out", ".", status=1)
        self.assertEqual(self.names(), ["a.golden.toml", "k.cl", "out"])
        self.assertEqual([np.load(path)[0] for path in (self.folder / "out").iterdir()], [1] * 3)

    def test_a_bad_folder_is_named(self):
        self.case(expect="{ fill = 0 }")
        self.assertIn("--artifacts k.cl: not a folder",
                      self.golden("--artifacts", "k.cl", ".", status=2))
        self.assertIn('cannot save "x" in k.cl/out: Not a directory',
                      self.golden("--artifacts", "k.cl/out", ".", status=1))


if __name__ == "__main__":
    unittest.main()
