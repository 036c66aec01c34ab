load("//tools/bazel:script.bzl", "clrig_script_test")

clrig_script_test(
    name = "scripts_test",
    size = "small",
    src = "scripts_test.py",
    data = ["//:scripts"],
)
