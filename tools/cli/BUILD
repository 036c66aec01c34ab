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

PARTS = [
    "backend",
    "captured_stream",
    "explore_subject",
    "fault_notes",
    "file_calls",
    "file_paths",
    "file_roles",
    "file_search",
    "file_state",
    "file_store",
    "file_watch",
    "golden_artifacts",
    "golden_new_case",
    "golden_results",
    "golden_selection",
    "golden_workers",
    "installation",
    "junit",
    "one_run",
    "option_values",
    "probe",
    "processes",
    "program",
    "repeated_program",
    "reporter",
    "run_folder",
    "run_streams",
    "shared_options",
    "sweep_subject",
    "verdict",
    "written_files",
]

clrig_library(
    name = "verbs",
    srcs = glob(["*_verb.cc"]) + [part + ".cc" for part in PARTS],
    hdrs = [part + ".h" for part in PARTS] + ["verbs.h"],
    copts = RUNS_ONCE,
    deps = [
        ":command_line",
        "//fakes/explore",
        "//fakes/faults",
        "//fakes/faults:sweep",
        "//fakes/icd:channel",
        "//fakes/icd:finding_stream",
        "//fakes/icd:survey_file",
        "//fakes/pocl",
        "//fakes/pocl:cache_folder",
        "//fakes/pocl:library",
        "//fakes/report",
        "//fakes/report:json",
        "//fakes/report:not_checked",
        "//fakes/report:suppressions",
        "//fakes/sim",
        "//fakes/sim/profile",
        "//fakes/trace",
        "//runtime",
        "//tools/bazel/deps:fmt",
        "//tools/bazel/deps:pocl",
        "//tools/golden",
        "//tools/golden:checked",
        "//tools/golden:runner",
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
