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
    srcs = [
        "format_kernels.cc",
        "group_kernels.cc",
        "kernels.cc",
        "more_kernels.cc",
        "more_kernels.h",
        "opencl_c_2_kernels.cc",
        "stopwatch.h",
    ],
    deps = [
        "//runtime",
        "//tests/bench:measure",
    ],
)

clrig_benchmark(
    name = "hls",
    srcs = [
        "hls.cc",
        "hls_add.cc",
        "hls_kernels.cc",
        "stopwatch.h",
    ],
    deps = [
        "//runtime",
        "//tests/bench:measure",
    ],
)
