load("//:defs.bzl", "clrig_golden_test")

clrig_golden_test(
    name = "cases_test",
    cases = glob(["*.golden.toml"]) + ["scale.cl"],
    data = [
        "frame.bin",
        "kernels.cl",
        "results.csv",
        "x.npy",
    ],
    options = ["--strict"],
)
