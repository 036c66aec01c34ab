exports_files([
    "clang_tidy.sh",
    "program_test.sh",
    "without_aslr.sh",
])

filegroup(
    name = "setup",
    srcs = [
        "count_tests.py",
        "packages.sh",
        "setup.sh",
    ],
    visibility = ["//:__pkg__"],
)
