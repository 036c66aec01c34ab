load("//tools/bazel:cc.bzl", "clrig_test")

clrig_test(
    name = "stack_test",
    srcs = ["stack_test.cc"],
    tags = ["sanitize"],
    deps = [
        "//fakes/check",
        "//fakes/report",
        "//fakes/sim",
        "//fakes/stack",
        "//fakes/trace",
        "//runtime",
        "//tests/support:disguise",
    ],
)
