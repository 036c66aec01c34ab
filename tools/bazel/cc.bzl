"""The C++ rules with clrig's language standard, include layout and batches."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")
load(":batches.bzl", "cc_batches")

# For code that runs once for a program or a case, which then compiles a third faster.
RUNS_ONCE = ["-Og"]

def _target(cc_rule, name, srcs = [], copts = [], testonly = False, tags = [], **kwargs):
    cc_batches(name = name + "_batch", srcs = srcs, testonly = testonly, tags = ["manual"])
    cc_rule(
        name = name,
        srcs = [name + "_batch"] if srcs else [],
        # Tests compile three times faster unoptimised.
        copts = ["-std=c++20"] + (["-O0"] if testonly else []) + copts,
        testonly = testonly,
        tags = tags,
        **kwargs
    )

def clrig_library(name, **kwargs):
    """A library whose headers are included as "clrig/PACKAGE/FILE"."""
    _target(
        cc_library,
        name,
        include_prefix = "clrig/" + native.package_name(),
        strip_include_prefix = "/" + native.package_name(),
        **kwargs
    )

def clrig_binary(name, **kwargs):
    _target(cc_binary, name, **kwargs)

def clrig_benchmark(name, **kwargs):
    """A program for tests that stays optimised."""
    _target(cc_binary, name, copts = ["-O2"], testonly = True, **kwargs)

def clrig_test(name, deps = [], size = "small", **kwargs):
    """A GoogleTest program, with GoogleMock and a main function."""
    _target(
        cc_test,
        name,
        size = size,
        testonly = True,
        deps = deps + [Label("//tools/bazel/deps:gtest_main")],
        **kwargs
    )
