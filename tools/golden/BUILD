load("//tools/bazel:cc.bzl", "RUNS_ONCE", "clrig_library")

CHECKED = [
    "internal/checked_case",
    "internal/printable_problem",
]

# These choose between the formats.
FORMATS = [
    "internal/case_list",
    "internal/case_runner",
]

RUNNER = [
    "internal/binary_runner",
    "internal/launches",
    "internal/programs",
    "internal/queue_runner",
    "internal/workbench",
]

# Reading cases and comparing arrays, which need no device.
clrig_library(
    name = "cases",
    srcs = glob(
        ["internal/*.cc"],
        exclude = [stem + ".cc" for stem in CHECKED + FORMATS + RUNNER],
    ),
    hdrs = glob(
        ["internal/*.h"],
        exclude = [stem + ".h" for stem in CHECKED + FORMATS + RUNNER],
    ) + ["result.h"],
    visibility = ["//:__subpackages__"],
    deps = [
        "//fakes/compare",
        "//fakes/compare:spelling",
        "//fakes/report:raw",
        "//runtime:api",
        "//tools/bazel/deps:fmt",
        "//tools/bazel/deps:toml",
    ],
)

clrig_library(
    name = "runner",
    srcs = [stem + ".cc" for stem in RUNNER],
    hdrs = [stem + ".h" for stem in RUNNER],
    visibility = ["//:__subpackages__"],
    deps = [
        ":cases",
        "//fakes/pocl:renames",
        "//fakes/report:raw",
        "//runtime",
        "//tools/bazel/deps:fmt",
    ],
)

clrig_library(
    name = "golden",
    srcs = [
        "find_cases.cc",
        "golden.cc",
    ] + [stem + ".cc" for stem in FORMATS],
    hdrs = ["golden.h"] + [stem + ".h" for stem in FORMATS],
    visibility = ["//visibility:public"],
    deps = [
        ":cases",
        ":runner",
        "//fakes/report:raw",
        "//runtime",
        "//tools/bazel/deps:fmt",
        "//tools/golden/piglit",
    ],
)

clrig_library(
    name = "checked",
    srcs = [stem + ".cc" for stem in CHECKED],
    hdrs = [stem + ".h" for stem in CHECKED],
    copts = RUNS_ONCE,
    visibility = ["//:__subpackages__"],
    deps = [
        ":cases",
        ":golden",
        ":runner",
        "//fakes/check",
        "//fakes/faults",
        "//fakes/report",
        "//fakes/sim",
        "//fakes/trace",
    ],
)

clrig_library(
    name = "gtest",
    srcs = ["golden_tests.cc"],
    hdrs = ["golden_tests.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":checked",
        ":golden",
        "//fakes/gtest",
        "//fakes/sim",
        "//tools/bazel/deps:gtest",
    ],
)
