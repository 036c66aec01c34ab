load("//tools/bazel:cc.bzl", "RUNS_ONCE", "clrig_library")

package(default_visibility = [
    "//tests:__subpackages__",
    "//tools/golden:__pkg__",
])

READER = [
    "config_text",
    "literals",
    "parse_argument",
    "parse_file",
]

RUNNER = [
    "build_options",
    "judge",
    "launch",
    "piglit",
    "requirements",
]

# Text to tests, which needs no device and opens no file.
clrig_library(
    name = "reader",
    srcs = [stem + ".cc" for stem in READER],
    hdrs = [stem + ".h" for stem in READER] + ["test_file.h"],
    copts = RUNS_ONCE,
    deps = [
        "//fakes/base",
        "//fakes/compare",
        "//runtime",
        "//tools/bazel/deps:fmt",
        "//tools/golden/parse",
    ],
)

clrig_library(
    name = "piglit",
    srcs = [stem + ".cc" for stem in RUNNER],
    hdrs = [stem + ".h" for stem in RUNNER],
    copts = RUNS_ONCE,
    deps = [
        ":reader",
        "//fakes/report:raw",
        "//runtime",
        "//tools/bazel/deps:fmt",
        "//tools/golden/parse",
        "//tools/golden/run",
    ],
)
