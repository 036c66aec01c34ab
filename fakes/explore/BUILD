load("//tools/bazel:cc.bzl", "RUNS_ONCE", "clrig_library")

# What a run leaves open, as its simulator tells it.
clrig_library(
    name = "survey",
    srcs = ["survey.cc"],
    hdrs = ["survey.h"],
    copts = RUNS_ONCE,
    visibility = ["//fakes:above_explore"],
    deps = [
        "//fakes/device",
        "//fakes/report:raw",
    ],
)

# The search behind `clrig explore` and ForEachSchedule.
clrig_library(
    name = "explore",
    srcs = glob(
        ["*.cc"],
        exclude = ["survey.cc"],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = ["survey.h"],
    ),
    copts = RUNS_ONCE,
    visibility = ["//fakes:above_explore"],
    deps = [
        ":survey",
        "//fakes/report",
        "//fakes/report:raw",
        "//fakes/sim",
    ],
)
