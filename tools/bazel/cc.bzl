"""The C++ rules with clrig's language standard and include layout."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")

_STANDARD = ["-std=c++20"]

def clrig_library(name, copts = [], **kwargs):
    """A library whose headers are included as "clrig/PACKAGE/FILE"."""
    cc_library(
        name = name,
        copts = _STANDARD + copts,
        include_prefix = "clrig/" + native.package_name(),
        strip_include_prefix = "/" + native.package_name(),
        **kwargs
    )

def clrig_binary(name, copts = [], **kwargs):
    cc_binary(name = name, copts = _STANDARD + copts, **kwargs)

def clrig_test(name, copts = [], deps = [], size = "small", **kwargs):
    """A GoogleTest program, with GoogleMock and a main function."""
    cc_test(
        name = name,
        copts = _STANDARD + copts,
        size = size,
        deps = deps + [Label("//tools/bazel/deps:gtest_main")],
        **kwargs
    )
