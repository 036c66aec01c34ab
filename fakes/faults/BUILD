load("//tools/bazel:cc.bzl", "clrig_library")

FAULTS = [
    "fault",
    "fault_injector",
    "internal/functions",
    "internal/injection",
    "internal/last_words",
    "internal/logbook",
    "internal/site_sampler",
    "internal/spec",
    "internal/stack_note",
]

# Fault plans, and the table that follows one.
clrig_library(
    name = "faults",
    srcs = [part + ".cc" for part in FAULTS] + ["fault_text.cc"],
    hdrs = [part + ".h" for part in FAULTS],
    visibility = ["//visibility:public"],
    deps = [
        "//fakes/check",
        "//fakes/compare:spelling",
        "//fakes/report:modules",
        "//fakes/report:raw",
        "//fakes/sim",
        "//fakes/table",
        "//runtime:api",
    ],
)

SWEEP = [
    "internal/site_table",
    "internal/sweep",
    "internal/trial",
    "internal/workers",
]

# What `clrig sweep` and SweepFaults share.
clrig_library(
    name = "sweep",
    srcs = [part + ".cc" for part in SWEEP],
    hdrs = [part + ".h" for part in SWEEP] + ["internal/shared.h"],
    visibility = ["//:__subpackages__"],
    deps = [
        ":faults",
        "//fakes/report",
        "//fakes/report:not_checked",
        "//fakes/report:raw",
        "//runtime:api",
    ],
)
