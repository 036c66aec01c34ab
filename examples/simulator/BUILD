load("//tools/bazel:cc.bzl", "clrig_test")

exports_files(["scaler_test.cc"])

clrig_test(
    name = "scaler_test",
    srcs = ["scaler_test.cc"],
    args = ["--clrig_require_pocl"],
    copts = ["-O0"],
    deps = [
        "//fakes/gtest",
        "//fakes/mock",
        "//runtime",
    ],
)

# The same tests as a user runs them on a real device.
clrig_test(
    name = "scaler_on_system_test",
    srcs = ["scaler_test.cc"],
    args = ["--clrig_backend=system"],
    copts = ["-O0"],
    deps = [
        "//fakes/gtest",
        "//fakes/mock",
        "//runtime",
        "//tools/bazel/deps:pocl",
    ],
)
