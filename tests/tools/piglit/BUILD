load("//tools/bazel:cc.bzl", "clrig_library", "clrig_test")

clrig_library(
    name = "reader_fuzzer",
    testonly = True,
    srcs = ["reader_fuzzer.cc"],
    deps = ["//tools/golden/piglit:reader"],
)

clrig_test(
    name = "reader_test",
    srcs = [
        "reader_property_test.cc",
        "reader_test.cc",
    ],
    tags = [
        "asan_only",
        "sanitize",
    ],
    deps = [
        ":reader_fuzzer",
        "//tools/golden/piglit:reader",
    ],
)

clrig_test(
    name = "runner_test",
    size = "medium",
    srcs = ["runner_test.cc"],
    data = ["//docs:piglit.md"],
    deps = [
        "//fakes/sim",
        "//tests/support:pocl",
        "//tools/golden",
        "//tools/golden/piglit",
    ],
)
