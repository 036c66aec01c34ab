load("//tools/bazel:cc.bzl", "clrig_benchmark")

clrig_benchmark(
    name = "workload",
    srcs = ["workload.cc"],
    deps = ["//runtime"],
)

clrig_benchmark(
    name = "crowd",
    srcs = ["crowd.cc"],
    deps = ["//runtime"],
)

clrig_benchmark(
    name = "kernels",
    srcs = ["kernels.cc"],
    deps = [
        "//runtime",
        "//tests/bench:measure",
    ],
)
