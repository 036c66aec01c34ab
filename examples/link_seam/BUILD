load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("//tools/bazel:cc.bzl", "clrig_test")

package(default_visibility = ["//tests:__subpackages__"])

# The C host as it ships.
cc_binary(
    name = "c_host",
    srcs = ["c_host.c"],
    deps = ["//tools/bazel/deps:icd_loader"],
)

# The same file with its main renamed, so that a test can call it.
cc_library(
    name = "c_host_main",
    srcs = ["c_host.c"],
    local_defines = ["main=HostMain"],
    deps = ["//tools/bazel/deps:opencl_headers"],
)

clrig_test(
    name = "c_host_test",
    srcs = ["c_host_test.cc"],
    copts = ["-O0"],
    deps = [
        ":c_host_main",
        "//fakes/icd:link_seam",
        "//fakes/mock",
    ],
)

clrig_test(
    name = "hpp_host_test",
    srcs = [
        "hpp_host.cc",
        "hpp_host.h",
        "hpp_host_test.cc",
    ],
    copts = ["-O0"],
    deps = [
        "//fakes/icd:link_seam",
        "//fakes/mock",
        "//tools/bazel/deps:opencl_hpp",
    ],
)

# The second runs the same tests as a user does on a real device.
[clrig_test(
    name = name,
    srcs = [
        "hosts_test.cc",
        "hpp_host.cc",
        "hpp_host.h",
    ],
    args = args,
    copts = ["-O0"],
    deps = [
        ":c_host_main",
        "//fakes/gtest",
        "//fakes/icd:link_seam",
        "//tools/bazel/deps:opencl_hpp",
        "//tools/bazel/deps:pocl",
    ],
) for name, args in [
    ("hosts_test", []),
    ("hosts_on_system_test", ["--clrig_backend=system"]),
]]
