load("//tools/bazel:cc.bzl", "clrig_library")

SWEEP = [
    "site_table",
    "sweep",
    "trial",
    "workers",
]

# Fault plans, and the table that follows one.
clrig_library(
    name = "faults",
    srcs = glob(
        ["*.cc"],
        exclude = [part + ".cc" for part in SWEEP],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = [part + ".h" for part in SWEEP],
    ),
    visibility = ["//visibility:public"],
    deps = [
        "//fakes/base",
        "//fakes/check:core",
        "//fakes/device",
        "//fakes/model",
        "//fakes/report:raw",
        "//fakes/sim",  # the table that users put below it
        "//runtime:api",
    ],
)

# What `clrig sweep` and SweepFaults share.
clrig_library(
    name = "sweep",
    srcs = [part + ".cc" for part in SWEEP],
    hdrs = [part + ".h" for part in SWEEP],
    visibility = ["//fakes:above_faults"],
    deps = [
        ":faults",
        "//fakes/base",
        "//fakes/report",
        "//fakes/report:raw",
        "//runtime:api",
    ],
)
