exports_files([".clang-tidy"])

# A project with a GoogleTest of its own passes --@clrig//:googletest=@googletest//:gtest.
label_flag(
    name = "googletest",
    build_setting_default = "//tools/bazel/deps:system_gtest",
    visibility = ["//visibility:public"],
)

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
