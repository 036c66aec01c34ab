load("//tools/bazel:cc.bzl", "clrig_binary", "clrig_test")
load("//tools/bazel:script.bzl", "clrig_script_test")

clrig_test(
    name = "rig_test",
    srcs = ["rig_test.cc"],
    deps = [
        "//fakes/gtest",
        "//runtime",
    ],
)

clrig_test(
    name = "kernel_bugs_test",
    size = "medium",
    srcs = ["kernel_bugs_test.cc"],
    deps = [
        "//fakes/gtest",
        "//runtime",
        "//tools/bazel/deps:pocl",
    ],
)

clrig_binary(
    name = "specimen",
    testonly = True,
    srcs = ["specimen.cc"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//fakes/gtest",
        "//runtime",
        "//tools/bazel/deps:gtest_main",
    ],
)

clrig_script_test(
    name = "flags_test",
    size = "small",
    src = "flags_test.py",
    data = [":specimen"],
)

clrig_binary(
    name = "statics_specimen",
    testonly = True,
    srcs = ["statics_specimen.cc"],
    deps = [
        "//fakes/check",
        "//fakes/gtest",
        "//fakes/icd:link_seam",
        "//runtime",
        "//tools/bazel/deps:gtest_main",
        "//tools/bazel/deps:opencl_hpp",
    ],
)

clrig_script_test(
    name = "statics_test",
    size = "medium",
    src = "statics_test.py",
    data = [":statics_specimen"],
)

clrig_binary(
    name = "adopting_specimen",
    testonly = True,
    srcs = ["adopting_specimen.cc"],
    deps = [
        "//fakes/gtest",
        "//runtime",
        "//tools/bazel/deps:gtest_main",
    ],
)

clrig_script_test(
    name = "adopting_test",
    size = "small",
    src = "adopting_test.py",
    data = [
        "adopting_specimen.cc",
        ":adopting_specimen",
    ],
)
