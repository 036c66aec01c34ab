"""Rules that take what clrig and Bazel 9 give them, and compile nothing. For check_bazel."""

def _impl(ctx):
    file = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.write(file, "")
    return [DefaultInfo(executable = file)]

_ATTRS = (
    {name: attr.label_list(allow_files = True) for name in ["data", "deps", "hdrs", "srcs"]} |
    {name: attr.string_list() for name in ["copts", "defines", "linkopts", "local_defines"]} |
    {name: attr.string() for name in ["include_prefix", "strip_include_prefix"]} |
    {name: attr.bool() for name in ["alwayslink", "linkshared", "linkstatic"]}
)

cc_binary = rule(_impl, attrs = _ATTRS, executable = True)
cc_library = rule(_impl, attrs = _ATTRS)
cc_test = rule(_impl, attrs = _ATTRS, test = True)
sh_binary = rule(_impl, attrs = _ATTRS, executable = True)
