load("//tools/bazel:cc.bzl", "clrig_test")

clrig_test(
    name = "hls_test",
    size = "large",
    srcs = [
        "kernel_test.cc",
        "project.h",
        "stream_test.cc",
    ],
    deps = [
        "//fakes/engine",
        "//fakes/report",
        "//tests/fakes/sim/evidence:observed",
        "//tools/bazel/deps:pocl",
    ],
)
