load(":package.bzl", "clrig_package")

clrig_package(
    name = "package",
    cmake_config = "clrigConfig.cmake.in",
    files = {
        "clrigTests.cmake": "lib/cmake/clrig",
        "//fakes/icd:libclrig_icd.so": "lib/clrig",
        "//testdata/golden": "share/clrig/golden",
        "//tools/cli:clrig": "bin",
    },
    # Target: NAME puts it in lib/libclrig_NAME.a and CMake's clrig::NAME. A library comes after
    # those that it needs.
    libraries = {
        "//runtime:api": "runtime",
        "//runtime": "runtime",
        "//fakes/icd:link_seam": "link_seam",
        "//fakes/compare": "fakes",
        "//fakes/mock": "fakes",
        "//fakes/report": "fakes",
        "//fakes/sim": "fakes",
        "//fakes/check": "fakes",
        "//fakes/faults": "fakes",
        "//fakes/trace": "fakes",
        "//fakes/pocl": "fakes",
        "//fakes/gtest": "fakes",
        "//tools/golden:gtest": "golden",
    },
)
