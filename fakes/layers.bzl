"""Which packages of //fakes may use which."""

def layers(bottom_up):
    """Defines for each package the group `above_NAME`, of all the code that may depend on it."""
    for i, layer in enumerate(bottom_up):
        higher = [name for later in bottom_up[i + 1:] for name in later]
        for name in layer:
            native.package_group(
                name = "above_" + name.split("/")[-1],
                packages = ["//fakes/" + other for other in higher] + ["//tests/...", "//tools/..."],
            )
