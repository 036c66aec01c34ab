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

clrig_library(
    name = "trace",
    srcs = glob([
        "*.cc",
        "internal/*",
    ]) + [":page_sources"],
    hdrs = glob(["*.h"]),
    visibility = ["//visibility:public"],
    deps = [
        "//fakes/base",
        "//fakes/device",
        "//fakes/model",
        "//fakes/report",
        "//fakes/report:raw",
        "//runtime:api",
        "//tools/bazel/deps:json",
    ],
)
