load("//tools/bazel:cc.bzl", "clrig_test")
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
