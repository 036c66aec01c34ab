load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools/bazel:cc.bzl", "clrig_binary")
load("//tools/bazel:script.bzl", "clrig_script_test")

clrig_script_test(
    name = "run_test",
    size = "medium",
    src = "run_test.py",
    data = [
        "//testdata/devices",
        "//tests/support:clrig_command",
    ],
)

cc_binary(
    name = "faulty",
    testonly = True,
    srcs = ["faulty.c"],
    copts = ["-O0"],
    deps = ["//tools/bazel/deps:icd_loader"],
)

clrig_script_test(
    name = "findings_test",
    size = "medium",
    src = "findings_test.py",
    data = [
        "faulty.c",
        ":faulty",
        "//tests/support:clrig_command",
    ],
)

cc_binary(
    name = "unruly",
    testonly = True,
    srcs = ["unruly.c"],
    copts = ["-O0"],
    linkopts = ["-pthread"],
    deps = ["//tools/bazel/deps:icd_loader"],
)

clrig_script_test(
    name = "process_test",
    size = "medium",
    src = "process_test.py",
    data = [
        ":unruly",
        "//testdata/golden",
        "//tests/support:clrig_command",
    ],
)

cc_binary(
    name = "explored",
    testonly = True,
    srcs = ["explored.c"],
    copts = ["-O0"],
    deps = ["//tools/bazel/deps:icd_loader"],
)

clrig_script_test(
    name = "explore_test",
    size = "medium",
    src = "explore_test.py",
    data = [
        "explored.c",
        ":explored",
        ":scripted",
        "//tests/support:clrig_command",
    ],
)

cc_binary(
    name = "swept",
    testonly = True,
    srcs = ["swept.c"],
    copts = ["-O0"],
    visibility = ["//tests/bench:__subpackages__"],
    deps = ["//tools/bazel/deps:icd_loader"],
)

clrig_binary(
    name = "throwing",
    testonly = True,
    srcs = ["throwing.cc"],
    deps = ["//runtime"],
)

clrig_script_test(
    name = "sweep_test",
    size = "medium",
    src = "sweep_test.py",
    data = [
        "swept.c",
        ":swept",
        ":throwing",
        "//testdata/golden",
        "//tests/support:clrig_command",
    ],
)

clrig_script_test(
    name = "files_test",
    size = "medium",
    src = "files_test.py",
    data = [
        ":explored",
        ":swept",
        "//tests/support:clrig_command",
    ],
)

cc_binary(
    name = "scripted",
    testonly = True,
    srcs = ["scripted.c"],
    copts = ["-O0"],
    deps = ["//tools/bazel/deps:icd_loader"],
)

clrig_script_test(
    name = "coverage_test",
    size = "medium",
    src = "coverage_test.py",
    data = [
        ":scripted",
        "//tests/fakes/gtest:specimen",
        "//tests/support:clrig_command",
    ],
)

clrig_script_test(
    name = "compile_test",
    size = "medium",
    src = "compile_test.py",
    data = [
        "//examples/vitis:host",
        "//tests/support:clrig_command",
    ],
)

[
    clrig_script_test(
        name = name,
        size = "medium",
        src = name + ".py",
        data = [
            "project.py",
            "//testdata/formats",
            "//tests/support:clrig_command",
        ],
    )
    for name in [
        "adopting_test",
        "ci_test",
    ]
]

cc_binary(
    name = "large_group",
    testonly = True,
    srcs = ["large_group.c"],
    copts = ["-O0"],
    deps = ["//tools/bazel/deps:icd_loader"],
)

clrig_script_test(
    name = "devices_test",
    size = "medium",
    src = "devices_test.py",
    data = [
        ":large_group",
        "//testdata/devices",
        "//tests/support:clrig_command",
        "//tests/tools/golden:cases_as_tests",
    ],
)

cc_binary(
    name = "summed",
    testonly = True,
    srcs = ["summed.c"],
    copts = ["-O0"],
    deps = ["//tools/bazel/deps:icd_loader"],
)

clrig_script_test(
    name = "sub_groups_test",
    size = "medium",
    src = "sub_groups_test.py",
    data = [
        ":summed",
        "//tests/support:clrig_command",
    ],
)
