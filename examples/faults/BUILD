load("//tools/bazel:cc.bzl", "clrig_test")

# The second runs the same tests as a user does on a real device.
[clrig_test(
    name = name,
    srcs = ["scaler_test.cc"],
    args = args,
    copts = ["-O0"],
    deps = [
        "//fakes/gtest",
        "//runtime",
        "//tools/bazel/deps:pocl",
    ],
) for name, args in [
    ("scaler_test", ["--clrig_require_pocl"]),
    ("scaler_on_system_test", ["--clrig_backend=system"]),
]]
