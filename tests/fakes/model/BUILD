load("//tools/bazel:cc.bzl", "clrig_test")

clrig_test(
    name = "call_table_test",
    srcs = ["call_table_test.cc"],
    deps = ["//fakes/model"],
)
