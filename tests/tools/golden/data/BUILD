load("//tools/bazel:cc.bzl", "clrig_test")

clrig_test(
    name = "data_test",
    srcs = [
        "compare_property_test.cc",
        "data_file_test.cc",
    ],
    tags = [
        "asan_only",
        "sanitize",
    ],
    deps = ["//tools/golden/parse"],
)
