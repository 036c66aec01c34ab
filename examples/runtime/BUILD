load("//tools/bazel:cc.bzl", "clrig_test")

# The second runs the same tests as a user does on a real device.
[clrig_test(
    name = name,
    srcs = ["saxpy_test.cc"],
    args = args,
    deps = [
        "//fakes/gtest",
        "//runtime",
        "//tests/support:pocl",
    ],
) for name, args in [
    ("saxpy_test", ["--clrig_require_pocl"]),
    ("saxpy_on_system_test", ["--clrig_backend=system"]),
]]
