load("//tools/bazel:cc.bzl", "clrig_library")

clrig_library(
    name = "check",
    srcs = glob([
        "**/*.cc",
        "*/*.h",
    ]),
    hdrs = glob(["*.h"]),
    linkopts = ["-pthread"],
    visibility = ["//visibility:public"],
    deps = [
        "//fakes/base",
        "//fakes/device",
        "//fakes/model",
        "//fakes/pocl:files",
        "//fakes/report",
        "//fakes/report:raw",
        "//runtime:api",
        "//tools/bazel/deps:xxhash",
    ],
)
