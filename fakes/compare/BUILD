load("//tools/bazel:cc.bzl", "clrig_library")

clrig_library(
    name = "compare",
    srcs = ["tolerance.cc"],
    hdrs = ["tolerance.h"],
    visibility = ["//visibility:public"],
)

clrig_library(
    name = "spelling",
    srcs = ["internal/spelling.cc"],
    hdrs = ["internal/spelling.h"],
    visibility = [
        "//fakes:__subpackages__",
        "//tools:__subpackages__",
    ],
)
