load("//tools/bazel:cc.bzl", "clrig_test")

clrig_test(
    name = "functions_test",
    srcs = glob(["*_test.cc"]),
    tags = [
        "asan_only",
        "sanitize",
    ],
    deps = ["//fakes/engine/llvm/functions"],
)
