load("//tools/bazel:cc.bzl", "clrig_library")

# These three are apart, since the helper process needs nothing else from here.
clrig_library(
    name = "codec",
    hdrs = ["codec.h"],
    visibility = ["//fakes/engine/llvm/helper:__pkg__"],
)

clrig_library(
    name = "file",
    srcs = ["file.cc"],
    hdrs = [
        "file.h",
        "pages.h",
    ],
    visibility = ["//fakes/engine/llvm/helper:__pkg__"],
)

clrig_library(
    name = "words",
    srcs = ["words.cc"],
    hdrs = ["words.h"],
    visibility = ["//fakes/engine/llvm/helper:__pkg__"],
)

clrig_library(
    name = "base",
    srcs = glob(
        ["*.cc"],
        exclude = [
            "file.cc",
            "words.cc",
        ],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = [
            "codec.h",
            "file.h",
            "pages.h",
            "words.h",
        ],
    ),
    linkopts = ["-pthread"],
    visibility = ["//fakes:above_base"],
    deps = [
        ":codec",
        ":file",
        ":words",
    ],
)
