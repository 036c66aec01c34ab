load("//tools/bazel:cc.bzl", "clrig_library")

clrig_library(
    name = "check",
    srcs = glob([
        "**/*.cc",
        "*/*.h",
    ]),
    hdrs = ["checker.h"],
    linkopts = ["-pthread"],
    visibility = ["//visibility:public"],
    deps = [
        "//fakes/base",
        "//fakes/device",
        "//fakes/engine",
        "//fakes/model",
        "//fakes/report",
        "//fakes/report:raw",
        "//fakes/sim",
        "//runtime:api",
        "//tools/bazel/deps:xxhash",
    ],
)
