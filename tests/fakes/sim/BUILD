load("//tools/bazel:cc.bzl", "clrig_library", "clrig_test")

clrig_library(
    name = "host",
    testonly = True,
    hdrs = ["host.h"],
    visibility = ["//tests/fakes/sim:__subpackages__"],
    deps = [
        "//fakes/sim",
        "//runtime",
    ],
)

clrig_test(
    name = "simulator_test",
    srcs = [
        "body_test.cc",
        "memory_test.cc",
        "version_test.cc",
    ],
    tags = ["sanitize"],
    deps = [":host"],
)
