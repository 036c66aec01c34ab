load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools/bazel:cc.bzl", "clrig_benchmark")

# Call sites on lines of their own, five at a time.
genrule(
    name = "steps",
    outs = ["steps.inc"],
    cmd = """for i in $$(seq 38); do printf '%s\\n' '{' \
        'const Buffer<cl_int> sum(adder.context, 1);' \
        'adder.queue.Fill(sum, 0);' \
        'kernel.SetArg(0, sum);' \
        'adder.queue.Launch(kernel, 1);' \
        'total += adder.queue.Read(sum).at(0);' '}'; done > $@""",
)

cc_binary(
    name = "timed",
    testonly = True,
    srcs = ["timed.c"],
)

clrig_benchmark(
    name = "sweep",
    srcs = [
        "steps.inc",
        "sweep.cc",
    ],
    data = [
        ":timed",
        "//tests/tools/cli:swept",
        "//tools/cli:clrig",
    ],
    deps = [
        "//fakes/gtest",
        "//runtime",
        "//tests/bench:measure",
        "//tests/bench:pocl_start",
        "//tests/support:pocl",
    ],
)
