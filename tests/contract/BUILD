load("//tools/bazel:cc.bzl", "clrig_library", "clrig_test")

clrig_library(
    name = "suite",
    testonly = True,
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    deps = [
        "//fakes/gtest",
        "//runtime:api",
    ],
    alwayslink = True,
)

clrig_test(
    name = "contract_test",
    size = "medium",
    args = ["--clrig_require_pocl"],
    deps = [":suite"],
)

# POCL upsets the sanitizers, so they get the simulator's half.
clrig_test(
    name = "simulator_test",
    args = ["--clrig_backend=sim"],
    tags = [
        "asan_only",
        "sanitize",
    ],
    deps = [":suite"],
)

sh_test(
    name = "every_setting_test",
    size = "small",
    srcs = ["every_setting_test.sh"],
    args = ["$(rootpath :simulator_test)"],
    data = [":simulator_test"],
)
