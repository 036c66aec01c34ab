load("//tools/bazel:cc.bzl", "clrig_binary", "clrig_library", "clrig_test")
load("//tools/bazel:script.bzl", "clrig_script_test")

clrig_library(
    name = "support",
    testonly = True,
    srcs = ["ledger.cc"],
    hdrs = [
        "errors.h",
        "ledger.h",
    ],
    deps = [
        "//runtime",
        "//tools/bazel/deps:gtest",
    ],
)

clrig_binary(
    name = "libold_loader.so",
    testonly = True,
    srcs = ["mock/old_loader.cc"],
    linkshared = True,
    deps = ["//tools/bazel/deps:opencl_headers"],
)

clrig_test(
    name = "mock_test",
    srcs = glob(["mock/*_test.cc"]) + [
        "mock/fixture.cc",
        "mock/fixture.h",
    ],
    data = [":libold_loader.so"],
    deps = [
        ":support",
        "//fakes/mock",
    ],
)

clrig_library(
    name = "calls_opencl",
    testonly = True,
    srcs = ["calls_opencl.cc"],
    linkstatic = True,
    deps = ["//runtime:api"],
)

# The test program stands for the templates and inline functions, which the libraries do not hold.
clrig_script_test(
    name = "symbols_test",
    size = "small",
    src = "symbols_test.sh",
    args = [
        "$(rootpaths :calls_opencl)",
        "--",
        "$(rootpaths //runtime)",
        "$(rootpaths //runtime:api)",
        "$(rootpath :mock_test)",
    ],
    data = [
        ":calls_opencl",
        ":mock_test",
        "//runtime",
        "//runtime:api",
    ],
)

# The next two hold tests for any table. A test program links them with its own NewBackend.
clrig_library(
    name = "device_tests",
    testonly = True,
    srcs = glob(["device/*_test.cc"]) + ["device/fixture.cc"],
    hdrs = ["device/fixture.h"],
    linkstatic = True,
    visibility = ["//tests:__subpackages__"],
    deps = [":support"],
    alwayslink = True,
)

clrig_library(
    name = "opencl_c_tests",
    testonly = True,
    srcs = glob(["opencl_c/*_test.cc"]),
    linkstatic = True,
    visibility = ["//tests:__subpackages__"],
    deps = [":device_tests"],
    alwayslink = True,
)

clrig_test(
    name = "pocl_test",
    size = "medium",
    srcs = ["device/pocl_backend.cc"],
    deps = [
        ":device_tests",
        ":opencl_c_tests",
        "//tests/support:pocl",
    ],
)

clrig_test(
    name = "simulator_test",
    size = "medium",
    srcs = ["device/simulator_backend.cc"],
    tags = [
        "asan_only",
        "sanitize",
    ],
    deps = [
        ":device_tests",
        ":opencl_c_tests",
        "//fakes/sim",
    ],
)
