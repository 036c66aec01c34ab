load("//tools/bazel:cc.bzl", "clrig_binary", "clrig_library")

# What any way of offering a table to C callers needs.
clrig_library(
    name = "c_boundary",
    srcs = [
        "internal/c_boundary.cc",
        "internal/c_boundary.h",
    ],
    deps = [
        "//fakes/base",
        "//fakes/model",
        "//runtime:api",
    ],
)

# Linked in place of -lOpenCL. All of it is, so that its place on the link line does not matter.
clrig_library(
    name = "link_seam",
    srcs = [
        "internal/interop_symbols.cc",
        "internal/scopes.cc",
        "internal/scopes.h",
        "internal/symbols.cc",
        "scoped_api.cc",
    ],
    hdrs = ["scoped_api.h"],
    linkopts = ["-pthread"],
    visibility = ["//visibility:public"],
    deps = [
        ":c_boundary",
        "//runtime:api",
    ],
    alwayslink = True,
)

RUN = [
    "finding_stream",
    "run_directory",
    "survey_file",
    "test_channel",
]

# What the clrig command shares with the processes of a program that it runs.
clrig_library(
    name = "run_directory",
    srcs = [part + ".cc" for part in RUN],
    hdrs = [part + ".h" for part in RUN],
    visibility = ["//tools/cli:__pkg__"],
    deps = [
        "//fakes/base",
        "//fakes/coverage",
        "//fakes/explore:survey",
        "//fakes/faults",
        "//fakes/report:raw",
        "//fakes/sim",
        "//fakes/sim/profile",
    ],
)

STACK = [
    "internal/callers",
    "internal/dispatch",
    "internal/handle_pages",
    "internal/loader_api",
    "internal/process",
    "internal/run_stack",
    "internal/wrappers",
]

clrig_library(
    name = "stack",
    srcs = glob([part + ".*" for part in STACK]),
    linkopts = ["-ldl"],
    deps = [
        ":c_boundary",
        ":run_directory",
        "//fakes/device",
        "//fakes/faults",
        "//fakes/scripts",
        "//fakes/sim",
        "//fakes/stack",
        "//runtime:api",
    ],
)

# The ICD and the layer, in one library.
clrig_binary(
    name = "libclrig_icd.so",
    srcs = [
        "internal/exports.cc",
        "internal/test_exports.cc",
    ],
    linkopts = [
        # Profiles arrive already read, so the program need not load a TOML library.
        "-Wl,--as-needed",
        "-Wl,--version-script=$(location internal/exports.lds)",
        "-Wl,--wrap=__cxa_atexit",
        "-Wl,--wrap=__cxa_throw",
        # ClrigTest.cs loads it by its path, and then calls it by this name.
        "-Wl,-soname,libclrig_icd.so",
        "-Wl,-z,defs",
        # Khronos' loader unloads layers, and this one has threads.
        "-Wl,-z,nodelete",
        # Unless this comes before the other libraries, gold exports the templates that they use.
        "-lstdc++",
    ],
    linkshared = True,
    visibility = ["//:__subpackages__"],
    deps = [
        "internal/exports.lds",
        ":stack",
    ],
)
