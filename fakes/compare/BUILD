load("//tools/bazel:cc.bzl", "clrig_library")

clrig_library(
    name = "compare",
    srcs = ["tolerance.cc"],
    hdrs = ["tolerance.h"],
    visibility = ["//visibility:public"],
)
