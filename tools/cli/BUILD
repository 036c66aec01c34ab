load("//:version.bzl", "VERSION")
load("//tools/bazel:cc.bzl", "RUNS_ONCE", "clrig_binary", "clrig_library")

clrig_library(
    name = "command_line",
    srcs = ["command_line.cc"],
    hdrs = [
        "command_line.h",
        "verb.h",
    ],
    # CLI11 compiles several times faster unoptimised, and runs once.
    copts = ["-O0"],
    local_defines = ["CLRIG_VERSION='\"%s\"'" % VERSION],
    deps = ["//tools/bazel/deps:cli11"],
)

clrig_library(
    name = "verbs",
    srcs = glob([
        "*/*.cc",
        "*/*.h",
    ]),
    hdrs = ["verbs.h"],
    copts = RUNS_ONCE,
    deps = [
        ":command_line",
        "//fakes/base",
        "//fakes/coverage",
        "//fakes/engine",
        "//fakes/explore",
        "//fakes/faults",
        "//fakes/faults:sweep",
        "//fakes/icd:run_directory",
        "//fakes/model",
        "//fakes/pocl",
        "//fakes/pocl:files",
        "//fakes/report",
        "//fakes/report:json",
        "//fakes/scripts:guest_files",
        "//fakes/sim",
        "//fakes/sim/profile",
        "//fakes/trace",
        "//runtime",
        "//tools/bazel/deps:fmt",
        "//tools/bazel/deps:pocl",
        "//tools/golden",
        "//tools/golden:checked",
        "//tools/golden/output:results",
        "//tools/golden/output:starter",
    ],
)

clrig_binary(
    name = "clrig",
    srcs = ["main.cc"],
    data = ["//fakes/icd:libclrig_icd.so"],
    visibility = ["//visibility:public"],
    deps = [
        ":command_line",
        ":verbs",
    ],
)
