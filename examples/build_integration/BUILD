load("//:defs.bzl", "clrig_golden_test", "clrig_program_test")
load("//tools/bazel:cc.bzl", "clrig_binary")

clrig_golden_test(
    name = "kernels_test",
    cases = glob(["*.golden.toml"]),
    data = glob(["*.cl"]),
    options = ["--strict"],
    shard_count = 2,
)

clrig_golden_test(
    name = "kernels_on_pocl_test",
    cases = glob(["*.golden.toml"]),
    data = glob(["*.cl"]),
    options = ["--backend=pocl"],
)

clrig_binary(
    name = "host_test",
    testonly = True,
    srcs = ["host_test.cc"],
    copts = ["-O0"],
    deps = [
        "//runtime",
        "//tools/bazel/deps:gtest_main",
    ],
)

clrig_program_test(
    name = "host_checked_test",
    options = ["--device=nvidia-h100"],
    program = ":host_test",
    shard_count = 2,
)

clrig_program_test(
    name = "host_explored_test",
    program = ":host_test",
    verb = "explore",
)

clrig_program_test(
    name = "host_swept_test",
    args = ["--gtest_filter=Host.KeepsTheOrder"],
    program = ":host_test",
    verb = "sweep",
)
