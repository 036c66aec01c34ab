load("//tools/bazel:cc.bzl", "clrig_library")

clrig_library(
    name = "functions",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//fakes/engine:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//fakes/model:pixels",
        "//runtime:opencl",
    ],
)
