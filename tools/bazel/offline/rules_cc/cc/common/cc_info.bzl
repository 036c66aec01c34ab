"""Forwards to the C++ provider that is built into Bazel."""

load(":native.bzl", "NativeCcInfo")

CcInfo = NativeCcInfo
