load("//tools/bazel:cc.bzl", "clrig_test")
load("//tools/bazel:script.bzl", "clrig_script_test")

clrig_test(
    name = "output_test",
    srcs = [
        "draft_file_test.cc",
        "picture_test.cc",
        "source_hints_test.cc",
    ],
    tags = [
        "asan_only",
        "sanitize",
    ],
    deps = [
        "//tools/bazel/deps:png",
        "//tools/golden/parse",
        "//tools/golden/output:results",
        "//tools/golden/output:starter",
    ],
)

[
    clrig_script_test(
        name = name,
        size = "medium",
        src = name + ".py",
        data = [
            "golden_folder.py",
            "//tools/cli:clrig",
        ],
    )
    for name in [
        "new_test",
        "update_test",
    ]
]
