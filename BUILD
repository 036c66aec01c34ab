exports_files([".clang-tidy"])

filegroup(
    name = "scripts",
    srcs = [
        "clrig",
        "tools/test",
        "//tools/bazel:setup",
    ],
    visibility = ["//tests/install:__pkg__"],
)
