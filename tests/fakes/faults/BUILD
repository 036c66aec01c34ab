load("//tools/bazel:cc.bzl", "clrig_test")

clrig_test(
    name = "faults_test",
    srcs = [
        "device_faults_test.cc",
        "injector_test.cc",
    ],
    tags = ["sanitize"],
    deps = [
        "//fakes/gtest",
        "//fakes/mock",
        "//runtime",
    ],
)

clrig_test(
    name = "sweep_test",
    size = "medium",
    srcs = ["sweep_test.cc"],
    tags = [
        "asan_only",
        "sanitize",
    ],
    deps = [
        "//fakes/gtest",
        "//runtime",
    ],
)

# clrig's own host code under a sweep of every call.
clrig_test(
    name = "own_hosts_test",
    size = "medium",
    srcs = ["own_hosts_test.cc"],
    data = ["//testdata/golden"],
    deps = [
        "//fakes/gtest",
        "//runtime",
        "//tests/support:pocl",
        "//tools/golden",
    ],
)
