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
