load("//tools/bazel:cc.bzl", "RUNS_ONCE", "clrig_library")

CHECKED = [
    "checked_case",
    "printable_problem",
]

# These choose between the formats.
FORMATS = [
    "case_list",
    "case_runner",
]

clrig_library(
    name = "result",
    hdrs = ["result.h"],
    visibility = ["//tools/golden:__subpackages__"],
    deps = ["//runtime:api"],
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
        ":result",
        "//fakes/report:raw",
        "//runtime",
        "//tools/bazel/deps:fmt",
        "//tools/golden/parse",
        "//tools/golden/piglit",
        "//tools/golden/run",
    ],
)

clrig_library(
    name = "checked",
    srcs = [stem + ".cc" for stem in CHECKED],
    hdrs = [stem + ".h" for stem in CHECKED],
    copts = RUNS_ONCE,
    visibility = ["//:__subpackages__"],
    deps = [
        ":golden",
        "//fakes/faults",
        "//fakes/report",
        "//fakes/sim",
        "//fakes/stack",
        "//fakes/trace",
        "//tools/golden/run",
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
        "//fakes/device",
        "//fakes/gtest",
        "//tools/bazel/deps:gtest",
    ],
)
