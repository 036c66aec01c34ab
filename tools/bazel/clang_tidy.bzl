"""Runs clang-tidy in actions, so that Bazel caches the results by content."""

load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load(":batches.bzl", "BatchInfo")

_LANGUAGES = {"c": "c", "cc": "c++", "h": "c++-header", "hpp": "c++-header"}

def _stem(file):
    return file.short_path[:-len(file.extension)]

def _flags(ctx, file, contexts):
    language = _LANGUAGES[file.extension]
    flags = ctx.actions.args()
    flags.add_all(["-x", language, "-Wall", "-Wextra"])
    if not file.short_path.startswith("tests/"):
        flags.add("-Wthread-safety")

    # Without -O, so that one precompiled header suits every target.
    flags.add_all([
        flag
        for flag in getattr(ctx.rule.attr, "copts", [])
        if not flag.startswith("-O") and (language != "c" or not flag.startswith("-std=c++"))
    ])
    for define in getattr(ctx.rule.attr, "local_defines", []):
        flags.add_all(ctx.tokenize(define), format_each = "-D%s")
    for field, flag in [
        ("defines", "-D%s"),
        ("includes", "-I%s"),
        ("quote_includes", "-iquote%s"),
        ("system_includes", "-isystem%s"),
    ]:
        values = depset(transitive = [getattr(context, field) for context in contexts])
        flags.add_all(values, format_each = flag)
    return flags

def _check(ctx, mode, files, contexts, inputs):
    name = "together" if mode == "together" else files[0].short_path
    stamp = ctx.actions.declare_file("_clang_tidy/%s/%s.ok" % (ctx.label.name, name))
    precompiled = ctx.files._precompiled if mode == "alone" else []
    ctx.actions.run(
        executable = ctx.file._runner,
        arguments = [stamp.path, mode] + [file.path for file in files] +
                    ["--", _flags(ctx, files[0], contexts)],
        env = {
            "PATH": ctx.configuration.default_shell_env.get("PATH", "/bin:/usr/bin"),
            "PRECOMPILED": " ".join([file.path for file in precompiled if file.extension == "pch"]),
        },
        inputs = depset(files + precompiled, transitive = [inputs]),
        outputs = [stamp],
        mnemonic = "ClangTidy",
        progress_message = "Checking %s" % (ctx.label if mode == "together" else name),
    )
    return stamp

def _clang_tidy_impl(target, ctx):
    if CcInfo not in target:
        return []
    own, batched = list(getattr(ctx.rule.files, "hdrs", [])), []
    for src in getattr(ctx.rule.attr, "srcs", []):
        if BatchInfo in src:
            own += src[BatchInfo].files
            batched += [file for file in src[BatchInfo].files if file.is_source and file.extension == "cc"]
        else:
            own += src[DefaultInfo].files.to_list()
    if len(batched) < 2:
        batched = []
    files = [file for file in own if file.is_source and file.extension in _LANGUAGES]
    sources = [_stem(file) for file in files if file.extension in ("c", "cc")]
    contexts = [
        library[CcInfo].compilation_context
        for library in [target] + getattr(ctx.rule.attr, "deps", [])
        if CcInfo in library
    ]
    inputs = depset(
        [ctx.file._config] + [file for file in own if file.extension not in ("c", "cc")],
        transitive = [context.headers for context in contexts],
    )

    stamps = [_check(ctx, "together", batched, contexts, inputs)] if batched else []
    for file in files:
        # Each file is reported once: foo.h along with foo.cc if there is one, else on its own.
        if file.extension != "h" or _stem(file) not in sources:
            stamps.append(_check(ctx, "alone" if file in batched else "all", [file], contexts, inputs))
    return [OutputGroupInfo(clang_tidy = depset(stamps))]

clang_tidy = aspect(
    implementation = _clang_tidy_impl,
    attrs = {
        "_config": attr.label(default = "//:.clang-tidy", allow_single_file = True),
        "_precompiled": attr.label(default = "//tools/bazel:precompiled"),
        "_runner": attr.label(default = "//tools/bazel:clang_tidy.sh", allow_single_file = True),
    },
)

# NAME.txt lists the files of the headers, as the compiler finds them.
_PRECOMPILE = """pch=$1 list=$2; shift 2
clang=(clang++-22 -std=c++20 -x c++-header /dev/null)
for header; do
  clang+=(-include "$header")
  echo "#include <$header>" | clang++-22 -std=c++20 -x c++ -H -M - 2>&1 >/dev/null | sed -n 's/^[.] //p'
done >"$list"
"${clang[@]}" -fpch-instantiate-templates -Xclang -fno-pch-timestamp -o "$pch"
"""

def _precompiled_headers_impl(ctx):
    files = []
    for i, headers in enumerate(ctx.attr.sets):
        outputs = [ctx.actions.declare_file("%s/%d.%s" % (ctx.label.name, i, kind)) for kind in ("pch", "txt")]
        ctx.actions.run_shell(
            command = _PRECOMPILE,
            arguments = [file.path for file in outputs] + headers.split(" "),
            outputs = outputs,
            mnemonic = "Precompile",
            use_default_shell_env = True,
        )
        files += outputs
    return [DefaultInfo(files = depset(files))]

precompiled_headers = rule(
    implementation = _precompiled_headers_impl,
    doc = "Precompiles sets of system headers. A file gets the first that it includes in full.",
    attrs = {"sets": attr.string_list()},
)
