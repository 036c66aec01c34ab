load("//tools/bazel:cc.bzl", "RUNS_ONCE", "clrig_library")

READERS = glob(["internal/clinfo*.cc"]) + [
    "internal/input.cc",
    "internal/override.cc",
    "load.cc",
]

# Apart from the readers, so that a program which reads no profile needs no TOML library.
clrig_library(
    name = "data",
    srcs = glob(
        [
            "**/*.cc",
            "internal/*.h",
        ],
        exclude = READERS,
    ),
    hdrs = glob(["*.h"]),
    copts = RUNS_ONCE,
    deps = [
        "//fakes/base",
        "//fakes/model",
        "//runtime:api",
    ],
)

clrig_library(
    name = "profile",
    srcs = READERS,
    copts = RUNS_ONCE,
    visibility = ["//visibility:public"],
    deps = [
        ":data",
        "//fakes/base",
        "//tools/bazel/deps:json",
        "//tools/bazel/deps:toml",
    ],
)
