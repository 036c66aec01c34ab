load("//tools/bazel:cc.bzl", "clrig_binary", "clrig_library", "clrig_test")
load("//tools/bazel:script.bzl", "clrig_script_test")

clrig_library(
    name = "host",
    testonly = True,
    hdrs = ["host.h"],
    deps = ["//runtime:api"],
)

clrig_binary(
    name = "scenes",
    testonly = True,
    srcs = ["scenes.cc"],
    deps = [
        ":host",
        "//fakes/report",
        "//fakes/report:raw",
        "//fakes/sim",
        "//fakes/trace",
    ],
)

clrig_test(
    name = "tracer_test",
    srcs = ["tracer_test.cc"],
    tags = ["sanitize"],
    deps = [
        ":host",
        "//fakes/sim",
        "//fakes/trace",
        "//tests/support:disguise",
    ],
)

clrig_script_test(
    name = "timeline_test",
    size = "medium",
    src = "timeline_test.py",
    data = [
        "browser.py",
        ":scenes",
        "//testdata/golden",
        "//testdata/hostbugs",
        "//tests/fakes/gtest:specimen",
        "//tests/support:clrig_command",
    ],
)
