load("//tools/bazel:cc.bzl", "clrig_benchmark")

clrig_benchmark(
    name = "simulator",
    srcs = ["simulator.cc"],
    deps = [
        "//fakes/check",
        "//fakes/sim",
        "//runtime",
        "//tests/bench:measure",
        "//tests/bench:pocl_start",
        "//tests/support:pocl",
        "//tools/bazel/deps:benchmark",
    ],
)
