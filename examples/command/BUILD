load("@rules_cc//cc:defs.bzl", "cc_library")

# The manual builds and runs these, and //tests/docs:manual_test follows it. This target adds the
# warnings and the lint.
cc_library(
    name = "command",
    testonly = True,
    srcs = glob(["*.c"]),
    linkstatic = True,
    deps = ["//tools/bazel/deps:opencl_headers"],
)

filegroup(
    name = "sources",
    srcs = glob(
        ["*"],
        exclude = ["BUILD"],
    ),
    visibility = ["//:__subpackages__"],
)
