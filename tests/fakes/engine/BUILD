load("//tools/bazel:cc.bzl", "clrig_test")

clrig_test(
    name = "undefined_map_test",
    srcs = ["undefined_map_test.cc"],
    deps = [
        "//fakes/engine",
        "//fakes/model",
    ],
)
