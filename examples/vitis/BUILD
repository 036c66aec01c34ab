load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//:defs.bzl", "clrig_program_test", "clrig_stand_in")

cc_binary(
    name = "host",
    testonly = True,
    srcs = ["src/host.cpp"],
    copts = ["-O0"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//tools/bazel/deps:icd_loader",
        "//tools/bazel/deps:opencl_hpp",
    ],
)

clrig_stand_in(
    name = "stand_in",
    srcs = ["src/pair_sums.cpp"],
    out = "pair_sums.xclbin",
    configs = ["link.cfg"],
    visibility = ["//tests:__subpackages__"],
)

clrig_program_test(
    name = "host_test",
    args = ["$(location pair_sums.xclbin)"],
    data = ["pair_sums.xclbin"],
    options = [
        "--device=xilinx-u250",
        "--strict",
    ],
    program = ":host",
    verb = "explore",
)
