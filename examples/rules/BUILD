load("@rules_cc//cc:defs.bzl", "cc_library")

# //tests/docs:rules_test builds and runs each example. This target adds the warnings and the lint.
cc_library(
    name = "rules",
    testonly = True,
    srcs = glob([
        "**/*.c",
        "**/*.cc",
        "*.h",
    ]),
    linkstatic = True,
    deps = ["//tools/bazel/deps:opencl_hpp"],
)

filegroup(
    name = "sources",
    srcs = glob(["**"]),
    visibility = ["//tests/docs:__pkg__"],
)
