load("//tools/bazel:cc.bzl", "clrig_binary")

clrig_binary(
    name = "checker",
    testonly = True,
    srcs = ["checker.cc"],
    deps = [
        "//fakes/check",
        "//fakes/sim",
        "//runtime",
        "//tests/bench:measure",
        "//tools/bazel/deps:benchmark",
    ],
)
