load("//tools/bazel:cc.bzl", "RUNS_ONCE", "clrig_library")

package(default_visibility = [
    "//tests/tools/golden/output:__pkg__",
    "//tools/cli:__pkg__",
])

RESULTS = [
    "array_writer",
    "artifact_folder",
    "canvas",
    "data_files",
    "draft_file",
    "picture",
    "updater",
]

# Expected files, actual data and pictures.
clrig_library(
    name = "results",
    srcs = [part + ".cc" for part in RESULTS],
    hdrs = [part + ".h" for part in RESULTS],
    copts = RUNS_ONCE,
    deps = [
        "//fakes/base",
        "//tools/bazel/deps:fmt",
        "//tools/bazel/deps:png",
        "//tools/golden/parse",
    ],
)

STARTER = [
    "kernel_outline",
    "source_hints",
    "starter_case",
]

# First cases for the kernels of a source.
clrig_library(
    name = "starter",
    srcs = [part + ".cc" for part in STARTER],
    hdrs = [part + ".h" for part in STARTER],
    copts = RUNS_ONCE,
    deps = [
        "//fakes/base",
        "//runtime",
        "//tools/bazel/deps:fmt",
        "//tools/golden/parse",
        "//tools/golden/run",
    ],
)
