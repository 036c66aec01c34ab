load("//tools/bazel:script.bzl", "clrig_script_test")

clrig_script_test(
    name = "manual_test",
    size = "medium",
    src = "manual_test.py",
    data = [
        "pages.py",
        "snippets.py",
        "//examples/link_seam:c_host",
        "//tests/support:clrig_command",
    ],
    # A page may link to any file, so the test reads the checkout itself and is never cached.
    tags = [
        "external",
        "no-remote",
    ],
)

clrig_script_test(
    name = "rules_test",
    size = "medium",
    src = "rules_test.py",
    data = [
        "//docs:rules.md",
        "//examples/rules:sources",
        "//tests/support:clrig_command",
    ],
)
