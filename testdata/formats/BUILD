# What users may have stored with each release. A sample never changes; a new version gets a new folder.
filegroup(
    name = "formats",
    srcs = glob(["v*/**"]),
    visibility = ["//tests:__subpackages__"],
)
