load("//tools/bazel:cc.bzl", "clrig_library")

clrig_library(
    name = "stack",
    srcs = ["stack.cc"],
    hdrs = ["stack.h"],
    visibility = ["//fakes:above_stack"],
    deps = [
        "//fakes/check:core",
        "//fakes/device",
        "//fakes/faults",
        "//fakes/report:raw",
        "//fakes/trace:recording",
        "//runtime:api",
    ],
)
