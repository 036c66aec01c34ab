load("//tools/bazel:cc.bzl", "clrig_library", "clrig_test")

clrig_library(
    name = "observed",
    testonly = True,
    hdrs = ["observed.h"],
    visibility = ["//tests/fakes:__subpackages__"],
    deps = [
        "//fakes/report:raw",
        "//fakes/sim",
        "//tests/fakes/sim:host",
    ],
)

clrig_test(
    name = "evidence_test",
    size = "medium",
    srcs = [
        "host_memory_test.cc",
        "kernel_test.cc",
    ],
    linkopts = ["-rdynamic"],
    tags = [
        "asan_only",
        "sanitize",
    ],
    deps = [
        ":observed",
        "//tools/bazel/deps:pocl",
    ],
)

clrig_test(
    name = "undefined_bytes_test",
    size = "medium",
    srcs = ["undefined_bytes_test.cc"],
    deps = [
        "//fakes/gtest",
        "//runtime",
        "//tools/bazel/deps:pocl",
    ],
)
