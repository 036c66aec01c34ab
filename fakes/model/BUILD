load("//tools/bazel:cc.bzl", "clrig_library")

# Apart, since the helper process needs nothing else from here. Of the layout it needs only the data.
clrig_library(
    name = "pixels",
    srcs = ["pixel_codec.cc"],
    hdrs = [
        "image_layout.h",
        "pixel_codec.h",
    ],
    visibility = [
        "//fakes:above_model",
        "//fakes/engine/llvm/functions:__pkg__",
    ],
    deps = ["//runtime:opencl"],
)

clrig_library(
    name = "model",
    srcs = glob(
        [
            "*.cc",
            "internal/*",
        ],
        exclude = ["pixel_codec.cc"],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = ["pixel_codec.h"],
    ),
    visibility = ["//fakes:above_model"],
    deps = ["//runtime:api"],
)
