load("//tools/bazel:cc.bzl", "clrig_test")

clrig_test(
    name = "format_test",
    size = "medium",
    srcs = ["format_test.cc"],
    deps = [
        "//fakes/mock",
        "//fakes/sim",
        "//tests/support:pocl",
        "//tests/tools/golden:case_files",
        "//tools/golden",
        "//tools/golden:checked",
    ],
)
