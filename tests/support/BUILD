load("//tools/bazel:cc.bzl", "clrig_library")

package(default_visibility = ["//examples:__subpackages__", "//tests:__subpackages__"])

clrig_library(
    name = "pocl",
    testonly = True,
    srcs = ["pocl.cc"],
    hdrs = ["pocl.h"],
    deps = [
        "//fakes/pocl",
        "//runtime",
    ],
)

filegroup(
    name = "clrig_command",
    testonly = True,
    srcs = ["clrig_command.py"],
    data = [
        "//fakes/icd:libclrig_icd.so",
        "//tests/fakes/icd:client",
        "//tools/cli:clrig",
    ],
)

clrig_library(
    name = "disguise",
    testonly = True,
    hdrs = ["disguise.h"],
    deps = ["//runtime:api"],
)

clrig_library(
    name = "seeds",
    testonly = True,
    hdrs = ["seeds.h"],
)
