load("//tools/bazel:cc.bzl", "clrig_binary")

clrig_binary(
    name = "workload",
    testonly = True,
    srcs = ["workload.cc"],
    deps = ["//runtime"],
)
