load("//tools/bazel:cc.bzl", "clrig_library")

clrig_library(
    name = "model",
    srcs = glob([
        "*.cc",
        "internal/*",
    ]),
    hdrs = glob(["*.h"]),
    visibility = ["//fakes:above_model"],
    deps = ["//runtime:api"],
)
