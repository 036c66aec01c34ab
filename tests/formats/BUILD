load("//tools/bazel:script.bzl", "clrig_script_test")

clrig_script_test(
    name = "formats_test",
    size = "medium",
    src = "formats_test.py",
    data = [
        "//testdata/formats",
        "//tests/support:clrig_command",
    ],
)
