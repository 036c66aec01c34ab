load("//tools/bazel:cc.bzl", "clrig_library")

clrig_library(
    name = "printable",
    srcs = ["internal/printable.cc"],
    hdrs = ["internal/printable.h"],
    visibility = ["//:__subpackages__"],
)

RAW = [
    "internal/call_scope",
    "internal/call_stack",
    "internal/name_scope",
    "internal/rules",
]

# Making a finding, which the simulator and the wrappers do in the program's own process.
clrig_library(
    name = "raw",
    srcs = [part + ".cc" for part in RAW],
    hdrs = [part + ".h" for part in RAW] + [
        "finding.h",
        "internal/sink.h",
        "internal/wire.h",
    ],
    visibility = ["//:__subpackages__"],
    deps = [":printable"],
)

clrig_library(
    name = "modules",
    srcs = ["internal/modules.cc"],
    hdrs = ["internal/modules.h"],
    linkopts = ["-ldl"],
    visibility = ["//fakes:__subpackages__"],
    deps = [":raw"],
)

REPORT = [
    "internal/addr2line",
    "internal/collector",
    "internal/finding_list",
    "internal/hidden_libraries",
    "internal/places",
    "internal/progress_line",
    "internal/symbolizer",
    "internal/text",
]

# From there to the user's eyes.
clrig_library(
    name = "report",
    srcs = [part + ".cc" for part in REPORT],
    hdrs = [part + ".h" for part in REPORT],
    linkopts = ["-Wl,--wrap=dl_iterate_phdr,--undefined=__wrap_dl_iterate_phdr"],
    visibility = ["//visibility:public"],
    deps = [
        ":modules",
        ":raw",
        "//tools/bazel/deps:backtrace",
    ],
)

clrig_library(
    name = "not_checked",
    hdrs = ["internal/not_checked.h"],
    visibility = ["//:__subpackages__"],
    deps = [":raw"],
)

clrig_library(
    name = "text_file",
    srcs = ["internal/text_file.cc"],
    hdrs = ["internal/text_file.h"],
    visibility = ["//fakes:__subpackages__"],
)

clrig_library(
    name = "suppressions",
    srcs = ["internal/suppressions.cc"],
    hdrs = ["internal/suppressions.h"],
    visibility = ["//:__subpackages__"],
    deps = [
        ":report",
        ":text_file",
        "//fakes/compare:spelling",
    ],
)

clrig_library(
    name = "json",
    srcs = ["internal/json.cc"],
    hdrs = ["internal/json.h"],
    # The JSON library compiles several times faster unoptimised, and runs once.
    copts = ["-O0"],
    visibility = ["//:__subpackages__"],
    deps = [
        ":report",
        "//tools/bazel/deps:json",
    ],
)

exports_files(
    ["internal/rules.h"],
    visibility = ["//tests/fakes/check:__pkg__"],
)
