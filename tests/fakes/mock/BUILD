load("//tools/bazel:cc.bzl", "clrig_test")
load("//tools/bazel:script.bzl", "clrig_script_test")
load(":headers.bzl", "headers")

clrig_test(
    name = "mock_test",
    srcs = glob(["*_test.cc"]) + ["failures.h"],
    deps = ["//fakes/mock"],
)

headers(
    name = "mock_headers",
    library = "//fakes/mock",
)

clrig_script_test(
    name = "misuse_test",
    size = "small",
    src = "misuse_test.py",
    data = [":mock_headers"],
)
