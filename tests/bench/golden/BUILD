load("//tools/bazel:cc.bzl", "clrig_benchmark")

clrig_benchmark(
    name = "golden",
    srcs = ["golden.cc"],
    deps = [
        "//fakes/sim",
        "//tests/bench:measure",
        "//tools/bazel/deps:benchmark",
        "//tools/golden/parse",
        "//tools/golden:checked",
    ],
)
