load("//tools/bazel:cc.bzl", "clrig_test")

clrig_test(
    name = "upload_test",
    srcs = ["upload_test.cc"],
    copts = ["-O0"],
    deps = [
        "//fakes/mock",
        "//runtime:api",
    ],
)
