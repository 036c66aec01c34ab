load("//tools/bazel:cc.bzl", "clrig_test")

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
