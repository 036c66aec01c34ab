load(":layers.bzl", "layers")

# From the bottom up. A package may depend only on those in earlier layers, and on //runtime.
layers([
    ["base"],
    [
        "compare",
        "coverage",
        "mock",
        "model",
        "pocl",
    ],
    ["report"],
    [
        "device",
        "scripts",
    ],
    ["sim/profile"],
    ["engine"],
    ["sim"],
    ["check"],
    [
        "explore",
        "faults",
        "trace",
    ],
    ["stack"],
    [
        "gtest",
        "icd",
    ],
])
