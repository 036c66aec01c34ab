load("//tools/bazel:cc.bzl", "clrig_library")
load("//tools/bazel:script.bzl", "clrig_script_test")

clrig_script_test(
    name = "scripts_test",
    size = "small",
    src = "scripts_test.py",
    data = ["//:scripts"],
)

# The script `check` builds these with CMake. This target gives clang-tidy their flags.
clrig_library(
    name = "consumer",
    testonly = True,
    srcs = glob(["consumer/*.cc"]),
    linkstatic = True,
    deps = [
        "//fakes/gtest",
        "//fakes/icd:link_seam",
        "//fakes/mock",
        "//runtime",
        "//tools/golden:gtest",
    ],
)
