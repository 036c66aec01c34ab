load("//tools/bazel:cc.bzl", "clrig_test")

clrig_test(
    name = "saxpy_test",
    srcs = ["saxpy_test.cc"],
    deps = [
        "//runtime",
        "//tests/support:pocl",
    ],
)
