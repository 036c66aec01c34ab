load("//tools/bazel:cc.bzl", "clrig_library")

clrig_library(
    name = "device",
    hdrs = glob(["*.h"]),
    visibility = ["//fakes:above_device"],
    deps = [
        "//fakes/model",
        "//fakes/report:raw",
        "//runtime:api",
    ],
)
