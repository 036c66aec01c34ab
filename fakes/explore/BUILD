load("//tools/bazel:cc.bzl", "RUNS_ONCE", "clrig_library")

# What a run leaves open, as its simulator tells it.
clrig_library(
    name = "survey",
    srcs = ["internal/survey.cc"],
    hdrs = ["internal/survey.h"],
    copts = RUNS_ONCE,
    visibility = ["//fakes/icd:__pkg__"],
    deps = [
        "//fakes/report:raw",
        "//fakes/sim",
    ],
)

EXPLORE = [
    "internal/blame",
    "internal/comparison",
    "internal/output_noise",
    "internal/search",
    "internal/words",
]

# The search behind `clrig explore` and ForEachSchedule.
clrig_library(
    name = "explore",
    srcs = [part + ".cc" for part in EXPLORE],
    hdrs = [part + ".h" for part in EXPLORE] + ["internal/subject.h"],
    copts = RUNS_ONCE,
    visibility = ["//:__subpackages__"],
    deps = [
        ":survey",
        "//fakes/report",
        "//fakes/report:not_checked",
        "//fakes/report:raw",
        "//fakes/sim",
    ],
)
