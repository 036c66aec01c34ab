"""Rules that run the clrig command. docs/build-integration.md describes them.

    load("@clrig//:defs.bzl", "clrig_golden_test", "clrig_program_test", "clrig_stand_in")
"""

def _quoted(words):
    return " ".join(["'%s'" % word.replace("'", "'\\''") for word in words])

def _path(file):
    # So that it is not taken for an option, or looked for on the PATH.
    return "./" + file.short_path

def _options(ctx):
    # A test runs among its runfiles, where only a root path is right.
    return _quoted([
        ctx.expand_location(option.replace("$(location ", "$(rootpath "), ctx.attr.data)
        for option in ctx.attr.options
    ])

def _launcher(ctx, command, targets):
    script = ctx.actions.declare_file(ctx.label.name + ".sh")
    ctx.actions.write(script, "#!/bin/sh\nexec %s\n" % command, is_executable = True)
    runfiles = ctx.runfiles()
    for target in targets + ctx.attr.data + [ctx.attr._clrig]:
        runfiles = runfiles.merge(ctx.runfiles(transitive_files = target[DefaultInfo].files))
        runfiles = runfiles.merge(target[DefaultInfo].default_runfiles)
    return [DefaultInfo(executable = script, runfiles = runfiles)]

def _golden_test_impl(ctx):
    if not ctx.files.cases:
        fail("there is no file in it", attr = "cases")
    command = '%s golden --bazel %s "$@" %s' % (
        _quoted([_path(ctx.executable._clrig)]),
        _options(ctx),
        _quoted([
            _path(file) if file.short_path.startswith("-") else file.short_path
            for file in ctx.files.cases
        ]),
    )
    return _launcher(ctx, command, ctx.attr.cases)

def _program_test_impl(ctx):
    command = '%s %s %s -- %s "$@"' % (
        _quoted([_path(ctx.file._wrapper), _path(ctx.executable._clrig)]),
        ctx.attr.verb,
        _options(ctx),
        _quoted([_path(ctx.executable.program)]),
    )
    return _launcher(ctx, command, [ctx.attr.program, ctx.attr._wrapper])

def _attrs(**own):
    return dict(
        data = attr.label_list(allow_files = True, doc = "The other files that the test reads."),
        options = attr.string_list(
            doc = "Options of the verb, one word each. $(location) finds a file of `data`.",
        ),
        _clrig = attr.label(default = Label("//tools/cli:clrig"), executable = True, cfg = "target"),
        **own
    )

clrig_golden_test = rule(
    implementation = _golden_test_impl,
    doc = "Runs golden cases with `clrig golden`.",
    attrs = _attrs(cases = attr.label_list(allow_files = True, mandatory = True)),
    test = True,
)

clrig_program_test = rule(
    implementation = _program_test_impl,
    doc = "Runs `program`, with `args`, under `clrig run`, `clrig explore` or `clrig sweep`.",
    attrs = _attrs(
        program = attr.label(
            allow_files = True,
            executable = True,
            cfg = "target",
            mandatory = True,
        ),
        verb = attr.string(default = "run", values = ["run", "explore", "sweep"]),
        _wrapper = attr.label(
            default = Label("//tools/bazel:program_test.sh"),
            allow_single_file = True,
        ),
    ),
    test = True,
)

def _stand_in_impl(ctx):
    package = [part for part in [ctx.label.workspace_root, ctx.label.package] if part]
    arguments = ctx.actions.args().add("compile").add("-o", ctx.outputs.out)
    for folder in ctx.attr.includes:
        if folder.startswith("/"):
            arguments.add("-I", folder)
            continue

        # A header may be a source or be generated.
        for root in [".", ctx.bin_dir.path]:
            arguments.add("-I", "/".join([root] + package + [folder]))
    arguments.add_all(ctx.attr.defines, before_each = "-D")
    arguments.add_all(ctx.files.configs, before_each = "--config")
    arguments.add_all("--", ctx.files.srcs)
    ctx.actions.run(
        executable = ctx.executable._clrig,
        arguments = [arguments],
        inputs = ctx.files.srcs + ctx.files.hdrs + ctx.files.configs,
        outputs = [ctx.outputs.out],
        mnemonic = "ClrigCompile",
        progress_message = "Compiling the stand-in " + ctx.outputs.out.short_path,
        use_default_shell_env = True,
    )

clrig_stand_in = rule(
    implementation = _stand_in_impl,
    doc = "Makes a stand-in for an FPGA binary with `clrig compile`.",
    attrs = {
        "configs": attr.label_list(allow_files = True, doc = "v++ files, for their connectivity."),
        "defines": attr.string_list(doc = "Macros, as NAME or NAME=VALUE."),
        "hdrs": attr.label_list(allow_files = True, doc = "The headers that the sources include."),
        "includes": attr.string_list(doc = "Folders of headers, from the package or absolute."),
        "out": attr.output(mandatory = True),
        "srcs": attr.label_list(allow_files = True, allow_empty = False, mandatory = True),
        # As the tests have it, since a build for the execution platform would compile all again.
        "_clrig": attr.label(default = Label("//tools/cli:clrig"), executable = True, cfg = "target"),
    },
)
