load("//tools/bazel:cc.bzl", "clrig_test")

clrig_test(
    name = "race_model_test",
    size = "medium",
    srcs = [
        "race_model_test.cc",
        "racy_kernel.cc",
        "racy_kernel.h",
    ],
    deps = [
        "//fakes/report",
        "//tests/fakes/sim/evidence:observed",
        "//tests/support:seeds",
        "//tools/bazel/deps:pocl",
    ],
)
