load("//tools/bazel:cc.bzl", "clrig_binary")
load("//tools/bazel:script.bzl", "clrig_script_test")

clrig_binary(
    name = "canary",
    testonly = True,
    srcs = ["canary.cc"],
    linkopts = ["-pthread"],
)

# Each passes only under the configuration in its name. "manual" also keeps them out of //..., so
# that a run which selects no real test still fails.
[
    clrig_script_test(
        name = config + "_test",
        size = "small",
        src = "canary_test.sh",
        args = [config],
        data = [":canary"],
        tags = [
            "manual",
            "sanitize",
        ],
    )
    for config in [
        "asan",
        "tsan",
    ]
]
