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

exports_files(
    [
        "CHANGELOG.md",
        "README.md",
    ],
    visibility = ["//:__subpackages__"],
)
