load(":package.bzl", "clrig_package")

clrig_package(
    name = "package",
    files = {
        "clrigTests.cmake": "lib/cmake/clrig",
        "//:CHANGELOG.md": "share/doc/clrig",
        "//:README.md": "share/doc/clrig",
        "//docs:manual": "share/doc/clrig/docs",
        "//examples/command:sources": "share/doc/clrig/examples/command",
        "//fakes/icd:libclrig_icd.so": "lib/clrig",
        "//testdata/golden": "share/clrig/golden",
        "//tools/cli:clrig": "bin",
    },
    # Target: NAME puts it in lib/libclrig_NAME.a, CMake's clrig::NAME and pkg-config's clrig-NAME.
    # A library comes after those that it needs.
    libraries = {
        "//runtime:api": "runtime",
        "//runtime": "runtime",
        "//fakes/base": "base",
        "//fakes/model": "base",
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
    library_pc = "library.pc.in",
    templates = {
        "clrig.pc.in": "lib/pkgconfig/clrig.pc",
        "clrigConfig.cmake.in": "lib/cmake/clrig/clrigConfig.cmake",
        "clrigConfigVersion.cmake.in": "lib/cmake/clrig/clrigConfigVersion.cmake",
    },
)
