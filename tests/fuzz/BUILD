load("//tools/bazel:cc.bzl", "clrig_library", "clrig_test")

clrig_library(
    name = "target",
    testonly = True,
    srcs = ["target.cc"],
    hdrs = ["target.h"],
)

clrig_library(
    name = "mutation_test",
    testonly = True,
    srcs = ["mutation_test.cc"],
    deps = [
        ":target",
        "//tools/bazel/deps:gtest",
    ],
    alwayslink = True,
)

# Each is a libFuzzer target for ./run. Here, seeded mutations drive it in libFuzzer's place.
[
    clrig_test(
        name = name,
        size = "medium",
        srcs = [name + ".cc"],
        data = [
            "//testdata/devices",
            "//testdata/formats",
            "//testdata/golden",
        ],
        tags = [
            "asan_only",
            "sanitize",
        ],
        deps = deps + [
            ":mutation_test",
            ":target",
        ],
    )
    for name, deps in {
        "binary": [
            "//tests/fakes/engine/fpga:samples",
            "//tools/bazel/deps:xxhash",
        ],
        "case": ["//tools/golden/parse"],
        "connectivity": ["//tests/fakes/engine/fpga:samples"],
        "csv": ["//tools/golden/parse"],
        "npy": ["//tools/golden/parse"],
        "piglit": ["//tools/golden/piglit:reader"],
        "printf": ["//fakes/engine/llvm/functions"],
        "profile": ["//fakes/sim/profile"],
        "raw": ["//tools/golden/parse"],
        "suppressions": ["//fakes/report"],
        "xclbin": ["//tests/fakes/engine/fpga:samples"],
    }.items()
]
