load("//tools/bazel:cc.bzl", "clrig_binary")

clrig_binary(
    name = "simulator",
    testonly = True,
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
