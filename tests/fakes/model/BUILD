load("//tools/bazel:cc.bzl", "clrig_test")

clrig_test(
    name = "call_table_test",
    srcs = ["call_table_test.cc"],
    deps = ["//fakes/model"],
)

clrig_test(
    name = "pixel_codec_test",
    srcs = ["pixel_codec_test.cc"],
    tags = [
        "asan_only",
        "sanitize",
    ],
    deps = [
        "//fakes/model:pixels",
        "//runtime:api",
    ],
)
