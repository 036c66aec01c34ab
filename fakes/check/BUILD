load("//tools/bazel:cc.bzl", "clrig_library")

clrig_library(
    name = "core",
    srcs = glob([
        "*/*",
        "checker.cc",
    ]),
    hdrs = glob(["*.h"]),
    linkopts = ["-pthread"],
    visibility = ["//fakes:above_check"],
    deps = [
        "//fakes/base",
        "//fakes/device",
        "//fakes/model",
        "//fakes/pocl:files",
        "//fakes/report:raw",
        "//runtime:api",
        "//tools/bazel/deps:xxhash",
    ],
)

# Apart, so that a process which sends its findings on does not link libdw to name their places.
clrig_library(
    name = "check",
    srcs = ["collecting_checker.cc"],
    visibility = ["//visibility:public"],
    deps = [
        ":core",
        "//fakes/report",
        "//fakes/sim",  # the table that users put below it
    ],
)
