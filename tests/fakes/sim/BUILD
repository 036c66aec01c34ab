load("//tools/bazel:cc.bzl", "clrig_library", "clrig_test")

clrig_library(
    name = "host",
    testonly = True,
    hdrs = ["host.h"],
    visibility = ["//tests/fakes/sim:__subpackages__"],
)

clrig_test(
    name = "simulator_test",
    srcs = [
        "body_test.cc",
        "host.h",
        "memory_test.cc",
    ],
    tags = ["sanitize"],
    deps = [
        "//fakes/sim",
        "//runtime",
    ],
)
