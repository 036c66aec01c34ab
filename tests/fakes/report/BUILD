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
        "//fakes/report:suppressions",
    ],
)
