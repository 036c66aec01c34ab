load("//tools/bazel:cc.bzl", "clrig_test")

clrig_test(
    name = "explore_test",
    srcs = glob(["*.cc"]),
    tags = [
        "asan_only",
        "sanitize",
    ],
    deps = [
        "//fakes/explore",
        "//fakes/gtest",
        "//runtime",
    ],
)
