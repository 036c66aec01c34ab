load("//tools/bazel:cc.bzl", "clrig_library")

# One script, in which each file may use those before it while it loads.
SCRIPTS = ["page/%s.js" % name for name in [
    "elements",
    "model",
    "axis",
    "view",
    "chart",
    "panels",
    "controls",
]]

genrule(
    name = "page_sources",
    srcs = SCRIPTS + [
        "page/page.css",
        "page/page.html",
    ],
    outs = ["page_sources.cc"],
    cmd = """
embed() {
  printf 'constinit const std::string_view clrig::internal::trace::%%s = R"embedded(' "$$1"
  cat "$${@:2}"
  echo ')embedded"sv;'
}
{
  echo '#include "fakes/trace/internal/page_sources.h"'
  echo 'using std::operator""sv;'
  embed kPageHtml $(location page/page.html)
  embed kPageStyle $(location page/page.css)
  embed kPageScript %s
} >$@""" % " ".join(["$(location %s)" % script for script in SCRIPTS]),
)

RECORDING = glob([
    "internal/objects.h",
    "internal/recorder.*",
    "log.cc",
    "tracer.cc",
])

RECORDING_HEADERS = [
    "log.h",
    "records.h",
    "tracer.h",
]

# Apart from the drawing, so that a process which only records links neither that nor libdw.
clrig_library(
    name = "recording",
    srcs = RECORDING,
    hdrs = RECORDING_HEADERS,
    visibility = ["//fakes:above_trace"],
    deps = [
        "//fakes/base",
        "//fakes/device",
        "//fakes/model",
        "//fakes/report:raw",
        "//runtime:api",
    ],
)

clrig_library(
    name = "trace",
    srcs = glob(
        [
            "*.cc",
            "internal/*",
        ],
        exclude = RECORDING,
    ) + [":page_sources"],
    hdrs = glob(
        ["*.h"],
        exclude = RECORDING_HEADERS,
    ),
    visibility = ["//visibility:public"],
    deps = [
        ":recording",
        "//fakes/base",
        "//fakes/report",
        "//fakes/report:raw",
        "//fakes/sim",  # the table that users put below it
        "//runtime:api",
        "//tools/bazel/deps:json",
    ],
)
