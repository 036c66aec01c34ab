"""Gives a script test the headers that it needs to run the compiler itself."""

load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")

def _headers_impl(ctx):
    return [DefaultInfo(files = ctx.attr.library[CcInfo].compilation_context.headers)]

headers = rule(
    implementation = _headers_impl,
    attrs = {"library": attr.label(providers = [CcInfo], mandatory = True)},
)
