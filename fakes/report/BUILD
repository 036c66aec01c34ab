load("//:version.bzl", "VERSION")
load("//tools/bazel:cc.bzl", "clrig_library")

RAW = [
    "build_log",
    "call_scope",
    "call_stack",
    "caller",
    "finding",
    "host_fault",
    "lasting_table",
    "latest_call",
    "modules",
    "name_scope",
    "not_checked",
    "rules",
    "sink",
    "site_key",
    "stack_memo",
    "thrown",
]

JSON = [
    "json",
    "report_file",
    "sarif",
]

# Making a finding, which the simulator and the wrappers do in the program's own process.
clrig_library(
    name = "raw",
    srcs = glob([part + ".cc" for part in RAW], allow_empty = True),
    hdrs = [part + ".h" for part in RAW],
    linkopts = ["-ldl"],
    visibility = ["//fakes:above_report"],
    deps = ["//fakes/base"],
)

# From there to the user's eyes.
clrig_library(
    name = "report",
    srcs = glob(
        [
            "*.cc",
            "internal/*",
        ],
        exclude = [part + ".cc" for part in RAW + JSON],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = [part + ".h" for part in RAW + JSON],
    ),
    visibility = ["//visibility:public"],
    deps = [
        ":raw",
        "//fakes/base",
        "//fakes/model",
        "//tools/bazel/deps:dw",
        "//tools/bazel/deps:xxhash",
    ],
)

# The JSON library compiles several times faster unoptimised, and runs once.
clrig_library(
    name = "json",
    srcs = [part + ".cc" for part in JSON],
    hdrs = [part + ".h" for part in JSON],
    copts = ["-O0"],
    local_defines = ["CLRIG_VERSION='\"%s\"'" % VERSION],
    visibility = ["//fakes:above_report"],
    deps = [
        ":report",
        "//fakes/base",
        "//tools/bazel/deps:json",
    ],
)

exports_files(
    ["rules.h"],
    visibility = ["//tests/fakes/check:__pkg__"],
)
