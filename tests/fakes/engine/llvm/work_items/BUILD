load("//tools/bazel:cc.bzl", "clrig_test")

clrig_test(
    name = "work_items_test",
    size = "large",
    srcs = [
        "cases.cc",
        "cases.h",
        "group_call_test.cc",
        "half_checks_test.cc",
        "one_bug_test.cc",
        "opencl_c_2_test.cc",
        "race_memory_test.cc",
        "race_test.cc",
        "race_words_test.cc",
        "undefined_values_test.cc",
    ],
    deps = [
        "//fakes/report",
        "//tests/fakes/sim/evidence:observed",
        "//tools/bazel/deps:pocl",
    ],
)

clrig_test(
    name = "collective_test",
    size = "large",
    srcs = [
        "cases.cc",
        "cases.h",
        "collective_test.cc",
    ],
    deps = [
        "//fakes/report",
        "//tests/fakes/sim/evidence:observed",
        "//tools/bazel/deps:pocl",
    ],
)

# With --clrig_backend=system, it runs on a real device and skips what that lacks.
clrig_test(
    name = "collective_results_test",
    size = "medium",
    srcs = ["collective_results_test.cc"],
    deps = [
        "//fakes/gtest",
        "//runtime",
        "//tools/bazel/deps:pocl",
    ],
)
