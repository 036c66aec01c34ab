"""Bazel 7's own packages group their Starlark files with this, for documentation only."""

def bzl_library(name, **_kwargs):
    native.filegroup(name = name)
