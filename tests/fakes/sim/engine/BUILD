load("//tools/bazel:cc.bzl", "clrig_test")

clrig_test(
    name = "engine_test",
    size = "medium",
    srcs = [
        "failure_test.cc",
        "kernel_test.cc",
        "process_test.cc",
        "program_test.cc",
        "stored_binary_test.cc",
    ],
    data = ["//testdata/formats"],
    tags = ["sanitize"],
    deps = [
        "//fakes/sim",
        "//runtime",
        "//tests/fakes/sim:host",
        "//tools/bazel/deps:pocl",
    ],
)

clrig_test(
    name = "golden_test",
    size = "medium",
    srcs = ["golden_test.cc"],
    data = ["//testdata/golden"],
    deps = [
        "//fakes/sim",
        "//tools/bazel/deps:pocl",
        "//tools/golden",
    ],
)
