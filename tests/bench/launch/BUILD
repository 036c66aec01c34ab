load("//tools/bazel:cc.bzl", "clrig_benchmark")

clrig_benchmark(
    name = "launch",
    srcs = ["launch.cc"],
    deps = [
        "//runtime",
        "//tests/bench:measure",
        "//tests/support:pocl",
        "//tools/bazel/deps:benchmark",
        "//tools/bazel/deps:icd_loader",
        "//tools/bazel/deps:opencl_hpp",
    ],
)
