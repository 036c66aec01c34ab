load("//tools/bazel:cc.bzl", "clrig_library")

RAW = [
    "internal/call_scope",
    "internal/call_stack",
    "internal/rules",
]

# Making a finding, which the simulator and the wrappers do in the program's own process.
clrig_library(
    name = "raw",
    srcs = [part + ".cc" for part in RAW],
    hdrs = [part + ".h" for part in RAW] + [
        "finding.h",
        "internal/sink.h",
    ],
    visibility = ["//:__subpackages__"],
)
