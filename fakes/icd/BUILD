load("//tools/bazel:cc.bzl", "clrig_library")

# What any way of offering a table to C callers needs.
clrig_library(
    name = "c_boundary",
    srcs = ["internal/c_boundary.cc"],
    hdrs = ["internal/c_boundary.h"],
    deps = ["//runtime:api"],
)

# Linked in place of -lOpenCL. All of it is, so that its place on the link line does not matter.
clrig_library(
    name = "link_seam",
    srcs = [
        "internal/interop_symbols.cc",
        "internal/scopes.cc",
        "internal/scopes.h",
        "internal/symbols.cc",
        "scoped_api.cc",
    ],
    hdrs = ["scoped_api.h"],
    linkopts = ["-pthread"],
    visibility = ["//visibility:public"],
    deps = [
        ":c_boundary",
        "//runtime:api",
    ],
    alwayslink = True,
)
