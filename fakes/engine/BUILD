load("//tools/bazel:cc.bzl", "clrig_library")

clrig_library(
    name = "engine",
    srcs = glob([
        "*.cc",
        "*/*.cc",
        "*/*.h",
    ]),
    hdrs = glob(["*.h"]),
    visibility = ["//fakes:above_engine"],
    deps = [
        "//fakes/base",
        "//fakes/coverage",
        "//fakes/engine/common",
        "//fakes/engine/llvm/functions",
        "//fakes/engine/llvm/helper",
        "//fakes/model",
        "//fakes/report:raw",
        "//fakes/sim/profile",
        "//runtime:api",
        "//tools/bazel/deps:pugixml",
        "//tools/bazel/deps:xxhash",
    ],
)
