workspace(name = "clrig")

# Bazel 4 to 7 fetch these repositories by themselves. Local stand-ins let a checkout build with no
# network. A project that depends on clrig never reads this file and keeps its own rules.
[
    local_repository(
        name = name,
        path = "tools/bazel/offline/" + name,
    )
    for name in [
        "bazel_skylib",
        "remote_coverage_tools",
        "rules_cc",
        "rules_java",
        "rules_python",
    ]
]
