load("//tools/bazel:cc.bzl", "clrig_binary", "clrig_library", "clrig_test")
load("//tools/bazel:script.bzl", "clrig_script_test")

clrig_library(
    name = "case_files",
    testonly = True,
    hdrs = ["case_files.h"],
    visibility = ["//tests:__subpackages__"],
    deps = ["//tools/bazel/deps:gtest"],
)

clrig_test(
    name = "golden_test",
    srcs = [
        "arrays_test.cc",
        "load_case_test.cc",
        "runner_on_mock_test.cc",
    ],
    tags = [
        "asan_only",
        "sanitize",
    ],
    deps = [
        ":case_files",
        "//fakes/mock",
        "//tools/golden",
        "//tools/golden/parse",
    ],
)

clrig_test(
    name = "pocl_test",
    size = "medium",
    srcs = [
        "pocl_test.cc",
    ],
    data = ["//testdata/golden"],
    deps = [
        ":case_files",
        "//runtime",
        "//tests/support:pocl",
        "//tools/golden:gtest",
    ],
)

clrig_binary(
    name = "cases_as_tests",
    testonly = True,
    srcs = ["cases_as_tests.cc"],
    visibility = ["//tests/tools/cli:__pkg__"],
    deps = [
        "//fakes/sim",
        "//runtime",
        "//tools/golden:gtest",
    ],
)

clrig_script_test(
    name = "command_test",
    size = "medium",
    src = "command_test.py",
    data = [
        ":cases_as_tests",
        "//testdata/devices",
        "//testdata/golden",
        "//tools/cli:clrig",
    ],
)

clrig_script_test(
    name = "suite_test",
    size = "medium",
    src = "suite_test.py",
    data = ["//tools/cli:clrig"],
)
