load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools/bazel:script.bzl", "clrig_script_test")

cc_binary(
    name = "units_host",
    testonly = True,
    srcs = ["units_host.c"],
    copts = ["-O0"],
    linkopts = ["-pthread"],
    deps = ["//tools/bazel/deps:icd_loader"],
)

clrig_script_test(
    name = "units_test",
    size = "medium",
    src = "units_test.py",
    data = [
        "units_host.c",
        ":units_host",
        "//testdata/golden",
        "//tests/support:clrig_command",
    ],
)

clrig_script_test(
    name = "dotnet_test",
    size = "medium",
    src = "dotnet_test.py",
    data = [
        "DotnetHost.cs",
        "//tests/support:clrig_command",
    ],
)
