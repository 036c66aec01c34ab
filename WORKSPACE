workspace(name = "clrig")

# Bazel fetches these three repositories by itself. Local stand-ins let a checkout build with no
# network. A project that depends on clrig never reads this file and keeps its own rules.
local_repository(
    name = "rules_cc",
    path = "tools/bazel/offline/rules_cc",
)

local_repository(
    name = "rules_java",
    path = "tools/bazel/offline/rules_java",
)

local_repository(
    name = "remote_coverage_tools",
    path = "tools/bazel/offline/remote_coverage_tools",
)
