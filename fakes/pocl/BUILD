load("//tools/bazel:cc.bzl", "clrig_library")

clrig_library(
    name = "pocl",
    srcs = ["pocl_api.cc"],
    hdrs = ["pocl_api.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":cache_folder",
        ":library",
        "//runtime",
        "//tools/bazel/deps:pocl",
    ],
)

clrig_library(
    name = "cache_folder",
    srcs = ["internal/cache_folder.cc"],
    hdrs = ["internal/cache_folder.h"],
    visibility = ["//:__subpackages__"],
)

clrig_library(
    name = "library",
    srcs = ["internal/library.cc"],
    hdrs = ["internal/library.h"],
    visibility = ["//:__subpackages__"],
    deps = [":cache_folder"],
)

clrig_library(
    name = "renames",
    hdrs = ["internal/renames.h"],
    visibility = [
        "//fakes:__subpackages__",
        "//tools/golden:__pkg__",
    ],
)
