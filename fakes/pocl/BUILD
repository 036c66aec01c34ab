load("//tools/bazel:cc.bzl", "clrig_library")

clrig_library(
    name = "pocl",
    srcs = ["pocl_api.cc"],
    hdrs = ["pocl_api.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//runtime",
        "//tools/bazel/deps:pocl",
    ],
)
