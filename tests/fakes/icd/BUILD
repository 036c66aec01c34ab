load("//tools/bazel:cc.bzl", "clrig_binary", "clrig_test")
load("//tools/bazel:script.bzl", "clrig_script_test")

clrig_test(
    name = "link_seam_test",
    srcs = ["link_seam_test.cc"],
    deps = [
        "//fakes/icd:link_seam",
        "//fakes/mock",
        "//runtime:api",
    ],
)

clrig_script_test(
    name = "no_driver_test",
    size = "small",
    src = "no_driver_test.py",
    data = [
        "//examples/link_seam:c_host",
        "//examples/link_seam:c_host_test",
        "//examples/link_seam:hpp_host_test",
    ],
)

clrig_binary(
    name = "client",
    testonly = True,
    srcs = ["client.cc"],
    linkopts = [
        "-ldl",
        "-pthread",
    ],
    visibility = ["//tests:__subpackages__"],
    deps = ["//tools/bazel/deps:icd_loader"],
)

clrig_binary(
    name = "libother_layer.so",
    testonly = True,
    srcs = ["other_layer.cc"],
    linkshared = True,
    deps = ["//tools/bazel/deps:opencl_headers"],
)

# --test_env=CLRIG_TEST_LOADER_DIR=FOLDER runs it with the libOpenCL.so.1 in that folder.
clrig_script_test(
    name = "loader_test",
    size = "medium",
    src = "loader_test.py",
    data = [
        ":libother_layer.so",
        "//tests/support:clrig_command",
    ],
)
