load("//tools/bazel:cc.bzl", "clrig_library")

# Apart, since the helper process needs nothing else from here.
clrig_library(
    name = "codec",
    hdrs = ["codec.h"],
    visibility = ["//fakes/engine/llvm/helper:__pkg__"],
)

clrig_library(
    name = "base",
    srcs = glob(["*.cc"]),
    hdrs = glob(
        ["*.h"],
        exclude = ["codec.h"],
    ),
    linkopts = ["-pthread"],
    visibility = ["//fakes:above_base"],
    deps = [":codec"],
)
