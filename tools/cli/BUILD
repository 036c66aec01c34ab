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
        "explore_files.cc",
        "explore_processes.cc",
        "explore_streams.cc",
        "explore_subject.cc",
        "installation.cc",
        "one_run.cc",
        "option_values.cc",
        "probe.cc",
        "program.cc",
        "reporter.cc",
        "run_folder.cc",
        "verdict.cc",
    ],
    hdrs = [
        "backend.h",
        "explore_files.h",
        "explore_processes.h",
        "explore_streams.h",
        "explore_subject.h",
        "installation.h",
        "one_run.h",
        "option_values.h",
        "probe.h",
        "program.h",
        "reporter.h",
        "run_folder.h",
        "verbs.h",
        "verdict.h",
    ],
    deps = [
        ":command_line",
        "//fakes/explore",
        "//fakes/icd:channel",
        "//fakes/icd:finding_stream",
        "//fakes/icd:survey_file",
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
