load("//tools/bazel:cc.bzl", "clrig_benchmark")

clrig_benchmark(
    name = "checker",
    srcs = ["checker.cc"],
    deps = [
        "//fakes/check",
        "//fakes/sim",
        "//runtime",
        "//tests/bench:measure",
        "//tools/bazel/deps:benchmark",
    ],
)
