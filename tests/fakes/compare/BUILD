load("//tools/bazel:cc.bzl", "clrig_test")

clrig_test(
    name = "tolerance_test",
    srcs = ["tolerance_test.cc"],
    deps = ["//fakes/compare"],
)
