load("//tools/bazel:cc.bzl", "clrig_test")

clrig_test(
    name = "differential_test",
    size = "medium",
    srcs = [
        "differential_test.cc",
        "generator.cc",
        "generator.h",
        "model.h",
    ],
    deps = [
        "//fakes/report",
        "//tests/fakes/sim/evidence:observed",
        "//tests/support:pocl",
        "//tests/support:seeds",
    ],
)
