load("//tools/bazel:cc.bzl", "clrig_test")

clrig_test(
    name = "mock_test",
    srcs = glob(["*_test.cc"]) + ["failures.h"],
    tags = ["sanitize"],
    deps = ["//fakes/mock"],
)
