load("//tools/bazel:cc.bzl", "clrig_binary")
load("//tools/bazel:script.bzl", "clrig_script_test")

# Only `check --all` installs OpenCV.
clrig_binary(
    name = "umat",
    testonly = True,
    srcs = ["umat.cc"],
    copts = ["-isystem/usr/include/opencv4"],
    linkopts = [
        "-lopencv_imgproc",
        "-lopencv_core",
    ],
    tags = ["manual"],
)

clrig_script_test(
    name = "compare_test",
    size = "small",
    src = "compare_test.py",
    data = [
        "clients.py",
        "compare.py",
    ],
)
