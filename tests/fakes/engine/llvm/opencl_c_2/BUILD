load("//tools/bazel:cc.bzl", "clrig_test")

# With --clrig_backend=system, a real device runs the same kernels.
clrig_test(
    name = "results_test",
    size = "medium",
    srcs = ["results_test.cc"],
    deps = [
        "//fakes/gtest",
        "//runtime",
        "//tools/bazel/deps:pocl",
    ],
)

clrig_test(
    name = "variables_test",
    size = "medium",
    srcs = ["variables_test.cc"],
    deps = [
        "//fakes/gtest",
        "//runtime",
        "//tools/bazel/deps:pocl",
    ],
)
