load("//tools/bazel:cc.bzl", "clrig_library")

# Where POCL and its cache are, and what it does to names.
clrig_library(
    name = "files",
    srcs = [
        "cache_folder.cc",
        "library.cc",
    ],
    hdrs = [
        "cache_folder.h",
        "library.h",
        "renames.h",
    ],
    visibility = [
        "//fakes:above_pocl",
        "//fakes/engine/llvm/helper:__pkg__",
    ],
)

clrig_library(
    name = "pocl",
    srcs = ["pocl_api.cc"],
    hdrs = ["pocl_api.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":files",
        "//runtime",
        "//tools/bazel/deps:pocl",
    ],
)
