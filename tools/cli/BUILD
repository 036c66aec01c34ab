load("//tools/bazel:cc.bzl", "clrig_binary", "clrig_library")

clrig_library(
    name = "command_line",
    srcs = ["command_line.cc"],
    hdrs = [
        "command_line.h",
        "verb.h",
    ],
    # CLI11 compiles several times faster unoptimised, and runs once.
    copts = ["-O0"],
    deps = ["//tools/bazel/deps:cli11"],
)

clrig_library(
    name = "verbs",
    srcs = glob(["*_verb.cc"]) + [
        "backend.cc",
        "installation.cc",
        "one_run.cc",
        "probe.cc",
        "program.cc",
        "reporter.cc",
        "run_folder.cc",
    ],
    hdrs = [
        "backend.h",
        "installation.h",
        "one_run.h",
        "probe.h",
        "program.h",
        "reporter.h",
        "run_folder.h",
        "verbs.h",
    ],
    deps = [
        ":command_line",
        "//fakes/icd:channel",
        "//fakes/icd:finding_stream",
        "//fakes/report",
        "//fakes/report:json",
        "//fakes/report:suppressions",
        "//fakes/sim",
        "//fakes/sim/profile",
        "//fakes/trace",
        "//runtime",
        "//tools/bazel/deps:fmt",
        "//tools/bazel/deps:pocl",
        "//tools/golden",
        "//tools/golden:checked",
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
