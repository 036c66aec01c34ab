filegroup(
    name = "golden",
    srcs = glob(
        ["**"],
        exclude = ["BUILD"],
    ),
    visibility = ["//:__subpackages__"],
)
