load("//tools/bazel:cc.bzl", "clrig_library")

clrig_library(
    name = "sim",
    srcs = glob([
        "**/*.cc",
        "api/*.h",
        "objects/*.h",
        "schedule/*.h",
        "watch/*.h",
    ]),
    hdrs = glob([
        "*.h",
        "internal/*.h",
    ]),
    linkopts = ["-pthread"],
    visibility = ["//visibility:public"],
    deps = [
        "//fakes/base",
        "//fakes/device",
        "//fakes/engine",
        "//fakes/model",
        "//fakes/model:pixels",
        "//fakes/report:raw",
        "//fakes/sim/profile",
        "//runtime:api",
    ],
)
