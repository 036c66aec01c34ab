load("//tools/bazel:cc.bzl", "clrig_test")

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
