load("//tools/bazel:cc.bzl", "clrig_binary")

clrig_binary(
    name = "golden",
    testonly = True,
    srcs = ["golden.cc"],
    deps = [
        "//fakes/sim",
        "//tests/bench:measure",
        "//tools/bazel/deps:benchmark",
        "//tools/golden",
        "//tools/golden:cases",
    ],
)
