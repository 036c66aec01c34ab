load("//tools/bazel:cc.bzl", "clrig_test")
load("//tools/bazel:script.bzl", "clrig_script_test")

clrig_test(
    name = "profile_test",
    srcs = [
        "load_test.cc",
        "profile_test.cc",
        "refusal.h",
    ],
    data = ["//testdata/devices"],
    tags = [
        "asan_only",
        "sanitize",
    ],
    deps = ["//fakes/sim/profile"],
)

clrig_script_test(
    name = "command_test",
    src = "command_test.py",
    data = [
        "//testdata/devices",
        "//tools/cli:clrig",
    ],
)
