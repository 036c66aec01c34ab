load("//tools/bazel:cc.bzl", "clrig_binary", "clrig_library")

PROTOCOL_HEADERS = [
    "observations.h",
    "protocol.h",
    "worker_connection.h",
]

clrig_library(
    name = "protocol",
    srcs = ["worker_connection.cc"],
    hdrs = PROTOCOL_HEADERS,
    deps = [
        "//fakes/base:codec",
        "//fakes/coverage:map",
        "//fakes/engine/common",
        "//tools/bazel/deps:opencl_headers",
    ],
)

clrig_binary(
    name = "clrig-engine",
    srcs = glob(
        [
            "**/*.cc",
            "**/*.h",
        ],
        exclude = PROTOCOL_HEADERS + [
            "executable.h",
            "worker_connection.cc",
        ],
    ),
    linkopts = [
        "-ldl",
        "-pthread",
        # Kernels find the functions of run/calls.cc by their names.
        "-rdynamic",
        "-s",
    ],
    deps = [
        ":protocol",
        "//fakes/base:file",
        "//fakes/base:words",
        "//fakes/engine/llvm/functions",
        "//fakes/pocl:files",
        "//tools/bazel/deps:xxhash",
    ],
)

# As a tool, the program is built without the sanitizers and other flags of the code that embeds it.
genrule(
    name = "embed",
    outs = ["executable.cc"],
    cmd = """{
      echo '#include "clrig/fakes/engine/llvm/helper/executable.h"'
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
    visibility = ["//fakes/engine:__pkg__"],
    deps = [":protocol"],
)
