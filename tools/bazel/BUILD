load(":clang_tidy.bzl", "precompiled_headers")

exports_files([
    "clang_tidy.sh",
    "program_test.sh",
    "without_aslr.sh",
])

filegroup(
    name = "setup",
    srcs = [
        "count_tests.py",
        "packages.sh",
        "setup.sh",
    ],
    visibility = ["//:__pkg__"],
)

precompiled_headers(
    name = "precompiled",
    sets = [
        "gmock/gmock.h",
        "gtest/gtest.h",
        "algorithm chrono functional map memory mutex optional span string vector",
        "functional memory optional string vector",
        "memory optional string vector",
        "string vector",
        "string",
    ],
    tags = ["manual"],
    visibility = ["//:__subpackages__"],
)
