load("//tools/bazel:script.bzl", "clrig_script_test")

# tests/install/check_runtimes runs these with other versions of Python, and with .NET.
[clrig_script_test(
    name = name,
    size = "medium",
    src = name + ".py",
    data = glob(["programs/*"]) + [
        "projects.py",
        "//fakes/scripts:guests/ClrigTest.cs",
        "//tests/support:clrig_command",
    ],
) for name in [
    "managed_test",
    "pytest_test",
    "python_test",
]]
