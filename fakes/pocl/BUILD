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

clrig_library(
    name = "renames",
    hdrs = ["internal/renames.h"],
    visibility = [
        "//fakes:__subpackages__",
        "//tools/golden:__pkg__",
    ],
)
