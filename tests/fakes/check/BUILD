load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools/bazel:cc.bzl", "clrig_library", "clrig_test")
load("//tools/bazel:script.bzl", "clrig_script_test")

clrig_library(
    name = "host",
    testonly = True,
    hdrs = ["host.h"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//fakes/check",
        "//fakes/sim",
        "//runtime:api",
        "//tests/support:disguise",
    ],
)

clrig_test(
    name = "checker_test",
    size = "medium",
    srcs = [
        "calls_test.cc",
        "copy_back_test.cc",
        "entry_points_test.cc",
        "ordering_test.cc",
        "race_properties_test.cc",
        "refusals_test.cc",
        "scale_test.cc",
    ],
    tags = ["sanitize"],
    deps = [
        ":host",
        "//fakes/report:raw",
    ],
)

clrig_test(
    name = "observed_test",
    size = "medium",
    srcs = [
        "kernel_faults_test.cc",
        "observed_test.cc",
    ],
    tags = ["sanitize"],
    deps = [":host"],
)

clrig_test(
    name = "migrations_test",
    size = "medium",
    srcs = ["migrations_test.cc"],
    tags = ["sanitize"],
    deps = [
        ":host",
        "//fakes/model",
    ],
)

clrig_test(
    name = "undefined_test",
    size = "medium",
    srcs = ["undefined_test.cc"],
    tags = ["sanitize"],
    deps = [":host"],
)

clrig_test(
    name = "unlisted_test",
    size = "medium",
    srcs = ["unlisted_test.cc"],
    deps = [
        ":host",
        "//runtime",
    ],
)

cc_binary(
    name = "buffers_host",
    testonly = True,
    srcs = ["buffers_host.c"],
    copts = [
        "-O0",
        "-g",
    ],
    deps = ["//tools/bazel/deps:icd_loader"],
)

clrig_script_test(
    name = "buffers_test",
    size = "medium",
    src = "buffers_test.py",
    data = [
        "buffers_host.c",
        ":buffers_host",
        "//tests/support:clrig_command",
    ],
)

clrig_script_test(
    name = "hostbugs_test",
    size = "medium",
    src = "hostbugs_test.py",
    data = [
        "//testdata/hostbugs",
        "//tests/support:clrig_command",
    ],
)

clrig_script_test(
    name = "rules_page_test",
    size = "small",
    src = "rules_page_test.py",
    data = [
        "//docs:rules.md",
        "//fakes/report:rules.h",
    ],
)
