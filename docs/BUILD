exports_files(
    glob(["*.md"]),
    visibility = ["//tests:__subpackages__"],
)

filegroup(
    name = "manual",
    srcs = glob(
        ["**"],
        exclude = ["BUILD"],
    ),
    visibility = ["//:__subpackages__"],
)
