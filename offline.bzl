"""Lets a WORKSPACE build with no network, under Bazel 4 to 7.

    load("@clrig//:offline.bzl", "clrig_offline_rules")

    clrig_offline_rules()
"""

# Bazel would fetch these by itself.
_STAND_INS = ["bazel_skylib", "remote_coverage_tools", "rules_cc", "rules_java", "rules_python"]

def _stand_in_impl(ctx):
    folder = "%s/tools/bazel/offline/%s" % (ctx.path(Label("//:offline.bzl")).dirname, ctx.name)
    for entry in ctx.path(folder).readdir():
        ctx.symlink(entry, entry.basename)

_stand_in = repository_rule(implementation = _stand_in_impl, local = True)

def clrig_offline_rules():
    """Stands in for each of those that is not yet defined, with the rules built into Bazel."""
    for name in _STAND_INS:
        if not native.existing_rule(name):
            _stand_in(name = name)
