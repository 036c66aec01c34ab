load("//tools/bazel:cc.bzl", "clrig_library")

# All that the engine's helper process needs.
clrig_library(
    name = "map",
    hdrs = ["program_map.h"],
    visibility = ["//fakes/engine/llvm/helper:__pkg__"],
)

clrig_library(
    name = "coverage",
    srcs = glob(["*.cc"]),
    hdrs = glob(
        ["*.h"],
        exclude = ["program_map.h"],
    ),
    visibility = ["//fakes:above_coverage"],
    deps = [
        ":map",
        "//fakes/base",
        "//tools/bazel/deps:xxhash",
    ],
)
