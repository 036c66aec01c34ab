load("//tools/bazel:cc.bzl", "clrig_library")

# The table alone, for code that implements or wraps it.
clrig_library(
    name = "api",
    srcs = [
        "error.cc",
        "error_codes.cc",
        "forwarding_api.cc",
    ],
    hdrs = [
        "api.h",
        "entry_points.h",
        "error.h",
        "error_codes.h",
        "forwarding_api.h",
        "opencl.h",
    ],
    visibility = ["//visibility:public"],
    deps = ["//tools/bazel/deps:opencl_headers"],
)
