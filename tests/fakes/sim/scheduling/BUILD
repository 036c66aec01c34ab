load("//tools/bazel:cc.bzl", "clrig_library", "clrig_test")

clrig_library(
    name = "support",
    testonly = True,
    hdrs = glob(["*.h"]),
    deps = [
        "//fakes/sim",
        "//tools/bazel/deps:gtest",
    ],
)

clrig_test(
    name = "scheduling_test",
    size = "medium",
    srcs = glob(["*.cc"]),
    tags = ["sanitize"],
    deps = [
        ":support",
        "//tools/bazel/deps:rapidcheck",
    ],
)
