load("//tools/bazel:cc.bzl", "clrig_binary", "clrig_test")
load("//tools/bazel:script.bzl", "clrig_script_test")

clrig_test(
    name = "report_test",
    srcs = [
        "places_test.cc",
        "text_test.cc",
    ],
    data = ["//examples/command:sources"],
    tags = ["sanitize"],
    deps = [
        "//fakes/report",
        "//fakes/report:json",
    ],
)

# Its symbols would slow down any other test that names a place.
clrig_test(
    name = "coverage_records_test",
    srcs = ["coverage_records_test.cc"],
    deps = ["//fakes/report"],
)

clrig_binary(
    name = "symbolize",
    testonly = True,
    srcs = ["symbolize.cc"],
    deps = ["//fakes/report"],
)

clrig_script_test(
    name = "debug_information_test",
    size = "medium",
    src = "debug_information_test.py",
    data = [":symbolize"],
)
