load("//tools/bazel:cc.bzl", "clrig_library")

# What the engines share with their helper processes.
clrig_library(
    name = "common",
    hdrs = glob(["*.h"]),
    visibility = ["//fakes/engine:__subpackages__"],
)
