"""Joins C++ sources into batches, so that the headers that they share are compiled once."""

BatchInfo = provider("What went into the batches, for tools that take each file alone.", fields = ["files"])

# Larger batches save little more, and make each edit dearer.
_BATCH_SIZE = 12

# The #line keeps each file's own name and lines in messages and debug information.
_JOIN = """out=$1; shift; for file; do printf '#line 1 "%s"\\n' "$file"; cat "$file"; done >"$out" """

def _cc_batches_impl(ctx):
    sources = [file for file in ctx.files.srcs if file.is_source and file.extension == "cc"]
    info = BatchInfo(files = ctx.files.srcs)
    if len(sources) < 2 or ctx.var.get("clrig_batches") == "off":
        return [DefaultInfo(files = depset(ctx.files.srcs)), info]

    files = [file for file in ctx.files.srcs if file not in sources]
    count = 1 if ctx.var.get("clrig_batches") == "one" else (len(sources) + _BATCH_SIZE - 1) // _BATCH_SIZE
    for i in range(count):
        members = sources[i * len(sources) // count:(i + 1) * len(sources) // count]
        batch = ctx.actions.declare_file("%s_%d.cc" % (ctx.label.name, i + 1))
        ctx.actions.run_shell(
            command = _JOIN,
            arguments = [ctx.actions.args().add(batch).add_all(members)],
            inputs = members,
            outputs = [batch],
            mnemonic = "Batch",
            use_default_shell_env = True,
        )
        files.append(batch)
    return [DefaultInfo(files = depset(files)), info]

cc_batches = rule(
    implementation = _cc_batches_impl,
    doc = """Stands for `srcs` in a C++ rule. `--define=clrig_batches=off` compiles each file alone,
    and `one` makes a single batch, which shows every clash of names.""",
    attrs = {"srcs": attr.label_list(allow_files = True)},
)
