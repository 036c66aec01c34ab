load("//tools/bazel:cc.bzl", "clrig_library")

API_SOURCES = [
    "error.cc",
    "error_codes.cc",
    "forwarding_api.cc",
    "internal/check.cc",
    "internal/pixel_format.cc",
    "internal/text.cc",
    "nd_range.cc",
]

API_HEADERS = [
    "api.h",
    "entry_points.h",
    "error.h",
    "error_codes.h",
    "forwarding_api.h",
    "internal/check.h",
    "internal/info.h",
    "internal/info_parameters.h",
    "internal/pixel_format.h",
    "internal/text.h",
    "nd_range.h",
    "opencl.h",
]

# For the engine's helper process, which needs nothing else from here.
clrig_library(
    name = "opencl",
    hdrs = ["opencl.h"],
    visibility = ["//fakes:__subpackages__"],
    deps = ["//tools/bazel/deps:opencl_headers"],
)

# The table and OpenCL's vocabulary, for code that implements or wraps it.
clrig_library(
    name = "api",
    srcs = API_SOURCES,
    hdrs = API_HEADERS,
    visibility = ["//visibility:public"],
    deps = ["//tools/bazel/deps:opencl_headers"],
)

clrig_library(
    name = "runtime",
    srcs = glob(
        ["**/*.cc"],
        exclude = API_SOURCES,
    ),
    hdrs = glob(
        ["**/*.h"],
        exclude = API_HEADERS,
    ),
    linkopts = [
        "-ldl",
        "-pthread",
    ],
    visibility = ["//visibility:public"],
    deps = [":api"],
)
