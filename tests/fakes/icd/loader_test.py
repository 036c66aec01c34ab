#!/usr/bin/python3
"""The ICD and the layer under a real loader: the system's, or the one in CLRIG_TEST_LOADER_DIR."""

import sys
import unittest
from pathlib import Path

sys.path.insert(0, "tests/support")
from clrig_command import (CLIENT, LIBRARY, LOADER_FOLDER, SCRATCH, Result, Word,  # noqa: E402
                           count, execute, run)

WITHOUT_LAYER = ("env", "-u", "OPENCL_LAYERS")

OTHER_LAYER = Path("tests/fakes/icd/libother_layer.so").absolute()

# Where the system's layers lie, which ocl-icd before 2.3.2 does not load.
OVER_OTHER_LAYER = ("sh", "-c", 'OPENCL_LAYERS="$0:$OPENCL_LAYERS" exec "$@"', OTHER_LAYER)

OPEN_AND_CLOSE_TWICE = """
import ctypes, _ctypes
for _ in range(2):
    cl = ctypes.CDLL("libOpenCL.so.1")
    platform, name = ctypes.c_void_p(), ctypes.create_string_buffer(64)
    assert cl.clGetPlatformIDs(1, ctypes.byref(platform), None) == 0
    assert cl.clGetPlatformInfo(platform, 0x0902, ctypes.c_size_t(64), name, None) == 0
    print(name.value.decode())
    _ctypes.dlclose(cl._handle)
"""


class LoaderTest(unittest.TestCase):
    def expect(self, output: str, *words: Word, **variables: str) -> Result:
        result = run(*words, env=variables)
        self.assertEqual((result.stdout, result.returncode), (output, 0), result.stderr)
        return result


class LibraryTest(LoaderTest):
    def test_exports_only_its_entry_points(self) -> None:
        listing = execute("nm", "--dynamic", "--defined-only", LIBRARY, check=True).stdout
        self.assertCountEqual(
            [line.split()[-1] for line in listing.splitlines()],
            ["clGetExtensionFunctionAddress", "clGetPlatformInfo", "clIcdGetPlatformIDsKHR",
             "clGetLayerInfo", "clInitLayer", "clInitLayerWithProperties", "clrigBeginTest",
             "clrigEndTest", "clrigExcuse", "clrigJudgeTest", "clrigRunPendingWork",
             "clrigSetProcessTest", "clrigSetThreadTest", "clrigShareTests"])

    def test_is_never_unloaded_and_brings_in_only_the_language_runtime(self) -> None:
        lines = execute("readelf", "--dynamic", LIBRARY, check=True).stdout.splitlines()
        self.assertTrue(any("NODELETE" in line for line in lines))
        for line in lines:
            if "(NEEDED)" in line:
                self.assertRegex(line, r"\[(lib(c|m|dl|pthread|gcc_s|stdc\+\+)\.so|ld-)")

    def test_the_chosen_loader_is_the_one_under_test(self) -> None:
        loader = Path(run("--", CLIENT, "loader").stdout.strip())
        self.assertEqual(loader, Path(LOADER_FOLDER or loader.parent, "libOpenCL.so.1"))

    def test_outside_a_run_it_offers_no_platform_and_says_why(self) -> None:
        vendors = SCRATCH / "vendors"
        vendors.mkdir()
        (vendors / "clrig.icd").write_text(f"{LIBRARY}\n")
        result = execute(CLIENT, "platforms", env={"OCL_ICD_VENDORS": str(vendors)})
        self.assertEqual(result.stdout, "failed with -1001\n")
        self.assertIn("cannot reach `clrig run`: CLRIG_CHANNEL is not set", result.stderr)


class SimulatorTest(LoaderTest):
    """Runs through the layer, and below once more as under a loader that has no layers."""

    prefix: tuple[str, ...] = ()

    def client(self, *steps: str) -> tuple[Word, ...]:
        return ("--", *self.prefix, CLIENT, *steps)

    def test_is_the_only_platform_whatever_the_environment_asks_for(self) -> None:
        self.expect("1 clrig\n", *self.client("platforms"), OCL_ICD_FILENAMES="libpocl.so.2",
                    OCL_ICD_VENDORS="/etc/OpenCL/vendors", OCL_ICD_DEFAULT_PLATFORM="1")

    def test_runs_a_kernel(self) -> None:
        self.assertEqual(count(self.expect("twice 42\n", *self.client("twice")), "kernel"), 1)

    def test_serves_a_global_destructor(self) -> None:
        self.expect("twice 42\ndestructor 8\n", *self.client("destructor", "twice"))

    def test_serves_a_global_destructor_that_is_the_first_to_call(self) -> None:
        self.expect("destructor 8\n", *self.client("destructor"))

    def test_serves_a_program_that_opens_and_closes_the_loader(self) -> None:
        self.expect("clrig\nclrig\n", "--", *self.prefix, sys.executable, "-c",
                    OPEN_AND_CLOSE_TWICE)

    def test_a_forked_child_is_free_of_its_parents_locks_and_threads(self) -> None:
        result = self.expect("failures 0\n", *self.client("fork-busy"))
        self.assertNotIn("fails in a forked child", result.stderr)

    def test_a_forked_child_runs_kernels_but_not_on_its_parents_objects(self) -> None:
        result = self.expect("parent 2\ninherited -36\nchild 4\nparent 6\n",
                             *self.client("fork-kernels"))
        self.assertIn("[not-checked]: clFinish fails in a forked child", result.stderr)
        self.assertEqual(count(result, "kernel"), 3)

    def test_handles_are_never_reused_stay_readable_and_take_flat_memory(self) -> None:
        verdict, first, last, growth = run(*self.client("churn")).stdout.split()
        self.assertEqual((verdict, first, last), ("new", "-58", "-58"))
        self.assertLess(int(growth), 4 << 20)  # A word for each would take 16 MB.

    def test_an_extensions_function_passes_through_the_wrappers(self) -> None:
        without = count(self.expect("", *self.client("open")), "call")
        self.assertEqual(count(self.expect("", *self.client("migrate")), "call"), without + 2)

    def test_refuses_to_share_with_opengl(self) -> None:
        self.expect("-34 -60\n", *self.client("gl"))

    def test_works_with_little_address_space(self) -> None:
        self.expect("group 256\n", "--", *self.prefix, "sh", "-c",
                    'ulimit -v 500000 && exec "$0" device', CLIENT)


class SimulatorWithoutLayerTest(SimulatorTest):
    prefix = WITHOUT_LAYER


class LayerTest(LoaderTest):
    def test_counts_the_programs_calls_and_not_the_loaders(self) -> None:
        for backend in ("sim", "pocl", "system"):
            with self.subTest(backend):
                self.assertEqual(count(run("--backend", backend, CLIENT, "platforms"), "call"), 2)

    def test_null_and_wild_handles_reach_the_simulator(self) -> None:
        without = count(self.expect("", CLIENT, "open"), "call")
        self.assertEqual(count(self.expect("-36 -38\n", CLIENT, "bad-handles"), "call"),
                         without + 2)

    def test_runs_over_pocl_and_names_the_device(self) -> None:
        result = self.expect("1 Portable Computing Language\ntwice 42\n",
                             "--backend", "pocl", CLIENT, "platforms", "twice", "close")
        self.assertRegex(result.stderr, r'^clrig: device ".+" \(pocl\), .* 1 kernel launched')

    def test_passes_on_an_extension_that_it_does_not_know(self) -> None:
        self.assertIn("libpocl", run("--backend", "pocl", CLIENT, "vendor").stdout)
        self.expect("none\n", CLIENT, "vendor")

    def test_system_leaves_the_choice_of_drivers_alone(self) -> None:
        (SCRATCH / "empty").mkdir()
        result = run("--backend", "system", CLIENT, "platforms",
                     env={"OCL_ICD_VENDORS": f"{SCRATCH}/empty"})
        self.assertEqual(result.stdout, "failed with -1001\n")

    def test_outlives_a_loader_that_the_program_closes(self) -> None:
        result = self.expect("Portable Computing Language\n" * 2, "--backend", "pocl", "--",
                             sys.executable, "-c", OPEN_AND_CLOSE_TWICE)
        self.assertEqual(count(result, "call"), 4)

    def test_outlives_a_closed_loader_with_another_layer_below(self) -> None:
        result = run("--backend", "pocl", "--", *OVER_OTHER_LAYER, sys.executable, "-c",
                     OPEN_AND_CLOSE_TWICE)
        self.assertCountEqual(result.stdout.splitlines(),
                              ["other layer", "Portable Computing Language"] * 2, result.stderr)
        self.assertEqual(count(result, "call"), 4)

    def test_the_simulator_lies_below_the_users_layers_and_above_the_systems(self) -> None:
        above = run(CLIENT, "platforms", env={"OPENCL_LAYERS": str(OTHER_LAYER)})
        self.assertIn("other layer", above.stdout)
        self.expect("1 clrig\n", "--", *OVER_OTHER_LAYER, CLIENT, "platforms")


if __name__ == "__main__":
    unittest.main()
