load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools/bazel:script.bzl", "clrig_script_test")

clrig_script_test(
    name = "scripts_test",
    size = "small",
    src = "scripts_test.py",
    data = ["//:scripts"],
)

# The script `check` builds these with CMake. This target gives clang-tidy their flags.
cc_library(
    name = "consumer",
    testonly = True,
    srcs = glob(["consumer/*.cc"]),
    copts = [
        "-O0",
        "-std=c++20",
    ],
    linkstatic = True,
    deps = [
        "//fakes/gtest",
        "//fakes/icd:link_seam",
        "//fakes/mock",
        "//runtime",
        "//tools/golden:gtest",
    ],
)
