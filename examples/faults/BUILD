load("//tools/bazel:cc.bzl", "clrig_test")

clrig_test(
    name = "scaler_test",
    srcs = ["scaler_test.cc"],
    copts = ["-O0"],
    deps = [
        "//fakes/gtest",
        "//runtime",
    ],
)
