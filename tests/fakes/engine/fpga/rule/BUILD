# The Bazel rule, with a header that is a source and one that is generated.
load("//:defs.bzl", "clrig_golden_test", "clrig_stand_in")

genrule(
    name = "tens",
    outs = ["include/tens.inc"],
    cmd = "echo '#define TENS 20' >$@",
)

clrig_stand_in(
    name = "stand_in",
    srcs = ["digits.cl"],
    hdrs = [
        "include/ones.inc",
        "include/tens.inc",
    ],
    out = "digits.xclbin",
    defines = ["HUNDREDS=(100 + 200)"],
    includes = ["include"],
)

clrig_golden_test(
    name = "rule_test",
    cases = ["digits.golden.toml"],
    data = [":stand_in"],
    options = ["--device=fpga"],
)
