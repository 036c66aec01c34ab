load("//tools/bazel:cc.bzl", "clrig_test")

clrig_test(
    name = "checks_test",
    size = "medium",
    srcs = [
        "access_test.cc",
        "cache_test.cc",
        "execution_test.cc",
        "image_test.cc",
        "site_test.cc",
        "watched.h",
    ],
    deps = [
        "//fakes/report",
        "//tests/fakes/sim/evidence:observed",
        "//tools/bazel/deps:pocl",
    ],
)
