"""Runs clang-tidy as one action for each file, so that Bazel caches the results by content."""

load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load(":batches.bzl", "BatchInfo")

_LANGUAGES = {"c": "c", "cc": "c++", "h": "c++-header", "hpp": "c++-header"}

def _stem(file):
    return file.short_path[:-len(file.extension)]

def _flags(ctx, file, contexts):
    language = _LANGUAGES[file.extension]
    flags = ctx.actions.args()
    flags.add_all(["-x", language, "-Wall", "-Wextra"])
    flags.add_all([
        flag
        for flag in getattr(ctx.rule.attr, "copts", [])
        if language != "c" or not flag.startswith("-std=c++")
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

def _clang_tidy_impl(target, ctx):
    if CcInfo not in target:
        return []
    own = list(getattr(ctx.rule.files, "hdrs", []))

    # Each source is checked alone, since a batch hides a missing include.
    for src in getattr(ctx.rule.attr, "srcs", []):
        own += src[BatchInfo].files if BatchInfo in src else src[DefaultInfo].files.to_list()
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

    stamps = []
    for file in files:
        # Each file is reported once: foo.h along with foo.cc if there is one, else on its own.
        if file.extension == "h" and _stem(file) in sources:
            continue
        stamp = ctx.actions.declare_file("_clang_tidy/%s/%s.ok" % (ctx.label.name, file.short_path))
        ctx.actions.run(
            executable = ctx.file._runner,
            arguments = [stamp.path, file.path, _flags(ctx, file, contexts)],
            inputs = depset([file], transitive = [inputs]),
            outputs = [stamp],
            mnemonic = "ClangTidy",
            progress_message = "Checking " + file.short_path,
            use_default_shell_env = True,
        )
        stamps.append(stamp)
    return [OutputGroupInfo(clang_tidy = depset(stamps))]

clang_tidy = aspect(
    implementation = _clang_tidy_impl,
    attrs = {
        "_config": attr.label(default = "//:.clang-tidy", allow_single_file = True),
        "_runner": attr.label(default = "//tools/bazel:clang_tidy.sh", allow_single_file = True),
    },
)
