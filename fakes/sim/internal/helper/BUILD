load("//tools/bazel:cc.bzl", "clrig_binary", "clrig_library")

PROTOCOL_HEADERS = [
    "channel.h",
    "protocol.h",
    "wire.h",
]

clrig_library(
    name = "protocol",
    srcs = ["channel.cc"],
    hdrs = PROTOCOL_HEADERS,
    deps = ["//tools/bazel/deps:opencl_headers"],
)

PROGRAM_HEADERS = glob(
    ["*.h"],
    exclude = PROTOCOL_HEADERS + ["executable.h"],
)

clrig_library(
    name = "program_headers",
    hdrs = PROGRAM_HEADERS,
    deps = [":protocol"],
)

clrig_binary(
    name = "clrig-engine",
    srcs = glob(
        ["*.cc"],
        exclude = ["channel.cc"],
    ),
    linkopts = [
        "-ldl",
        "-pthread",
        "-s",
    ],
    deps = [
        ":program_headers",
        "//fakes/pocl:cache_folder",
        "//fakes/pocl:library",
        "//fakes/pocl:renames",
    ],
)

# As a tool, the program is built without the sanitizers and other flags of the code that embeds it.
genrule(
    name = "embed",
    outs = ["executable.cc"],
    cmd = """{
      echo '#include "clrig/fakes/sim/internal/helper/executable.h"'
      echo 'static const char kBytes[] ='
      od -An -v -tx1 $(location :clrig-engine) | sed 's/ /\\\\x/g; s/.*/"&"/'
      echo '; std::string_view clrig::internal::helper::Executable() {'
      echo '  return {kBytes, sizeof(kBytes) - 1};'
      echo '}'
    } >$@""",
    tools = [":clrig-engine"],
)

clrig_library(
    name = "helper",
    srcs = ["executable.cc"],
    hdrs = ["executable.h"],
    visibility = ["//fakes/sim:__pkg__"],
    deps = [":protocol"],
)
