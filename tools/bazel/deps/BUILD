# One target for each library that comes from the system. Their headers are on the compiler's own
# search path, so a target only says how to link.
load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//:__subpackages__"])

cc_library(name = "opencl_headers")

cc_library(
    name = "opencl_hpp",
    deps = [":opencl_headers"],
)

# For programs that call OpenCL directly. clrig's own code opens the loader at run time.
cc_library(
    name = "icd_loader",
    linkopts = ["-lOpenCL"],
    deps = [":opencl_headers"],
)

# The loader finds POCL at run time; this marks the targets that need it.
cc_library(name = "pocl")

alias(
    name = "gtest",
    actual = "//:googletest",
)

cc_library(
    name = "system_gtest",
    linkopts = [
        "-lgmock",
        "-lgtest",
        "-pthread",
    ],
)

cc_library(
    name = "gtest_main",
    linkopts = ["-lgmock_main"],
    deps = [":gtest"],
)

cc_library(
    name = "benchmark",
    linkopts = ["-lbenchmark"],
)

cc_library(name = "cli11")

cc_library(
    name = "dw",
    linkopts = [
        "-ldw",
        "-lelf",
    ],
)

cc_library(
    name = "fmt",
    linkopts = ["-lfmt"],
)

cc_library(name = "json")

cc_library(
    name = "png",
    linkopts = ["-lpng"],
)

# The archive, since clrig's library loads no other into the program that it checks.
cc_library(
    name = "pugixml",
    linkopts = ["-l:libpugixml.a"],
)

cc_library(
    name = "rapidcheck",
    linkopts = ["-lrapidcheck"],
)

cc_library(
    name = "toml",
    defines = ["TOML_HEADER_ONLY=0"],
    linkopts = ["-ltomlplusplus"],
)

# Used inline, so there is nothing to link.
cc_library(name = "xxhash")
