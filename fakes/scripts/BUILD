load("//tools/bazel:cc.bzl", "clrig_library")

# Reading a script's lines, in the program's own process.
clrig_library(
    name = "scripts",
    srcs = ["runtime.cc"] + glob(["runtimes/*"]),
    hdrs = [
        "guest_files.h",
        "runtime.h",
    ],
    linkopts = ["-ldl"],
    visibility = ["//fakes:above_scripts"],
    deps = ["//fakes/report:raw"],
)

# A project that builds clrig for its C++ tests needs no C# compiler.
genrule(
    name = "embedded",
    srcs = [
        "guests/Frames.cs",
        "guests/clrig_pytest.py",
    ],
    outs = ["embedded.cc"],
    cmd = r"""
embed() {
  echo "constinit const std::string_view clrig::internal::scripts::$$1 ="
  od -An -v -tx1 "$$2" | sed 's/ /\\x/g; s/.*/"&"/'
  echo '""sv;'
}
assembly=$(@D)/Clrig.Frames.dll
: >"$$assembly"
if command -v mcs >/dev/null; then
  mcs -target:library -optimize -warnaserror -out:"$$assembly" $(location guests/Frames.cs)
fi
{
  echo '#include "fakes/scripts/guests/embedded.h"'
  echo 'using std::operator""sv;'
  embed kPytestPlugin $(location guests/clrig_pytest.py)
  embed kFramesAssemblyBytes "$$assembly"
} >$@""",
)

clrig_library(
    name = "guest_files",
    srcs = [
        "guest_files.cc",
        "guests/embedded.h",
        ":embedded",
    ],
    hdrs = ["guest_files.h"],
    visibility = ["//fakes:above_scripts"],
    deps = ["//fakes/base"],
)

exports_files(["guests/ClrigTest.cs"])
