"""What tools/install copies, derived from the dependency graph."""

load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//:version.bzl", "VERSION")

# Link flags for which CMake has a better spelling.
_CMAKE_LIBRARIES = {
    "-ldl": "${CMAKE_DL_LIBS}",
    "-lgmock": "GTest::gmock",
    "-lgtest": "GTest::gtest",
    "-lpthread": "Threads::Threads",
    "-pthread": "Threads::Threads",
}

# Link flags whose library may need compiler flags too, and so is named by its own .pc file.
_PKG_CONFIG_PACKAGES = {
    "-lfmt": "fmt",
    "-lgmock": "gmock",
    "-lgtest": "gtest",
}

def _quoted(words):
    return " ".join([repr(word) for word in words])

def _archive(ctx, name, objects):
    archive = ctx.actions.declare_file("%s/libclrig_%s.a" % (ctx.label.name, name))

    # "q" keeps objects of different packages that share a file name.
    ctx.actions.run_shell(
        command = 'ar qcsD "$@"',
        arguments = [ctx.actions.args().add(archive).add_all(objects)],
        inputs = objects,
        outputs = [archive],
        mnemonic = "Archive",
        progress_message = "Linking " + archive.basename,
        use_default_shell_env = True,
    )
    return archive

def _split_library(name, targets, homes, listed):
    """Claims for `name` the objects that no earlier library holds, and notes them in `homes`."""
    objects, flags, whole, borrowed = [], [], False, {}
    infos = [target[CcInfo] for target in targets]
    inputs = depset(
        transitive = [info.linking_context.linker_inputs for info in infos],
        order = "topological",
    )
    for input in inputs.to_list():
        flags += input.user_link_flags
        for library in input.libraries:
            home = homes.setdefault(input.owner, name)
            if home == name:
                objects += library.pic_objects or library.objects
                whole = whole or library.alwayslink
            else:
                borrowed.setdefault(home, []).append(input.owner)
    if not objects:
        fail("clrig::%s has no code of its own; list it before the libraries that use it" % name)

    # Sharing a helper must not make one library bring in all of another.
    for home, owners in borrowed.items():
        if not any([owner in listed for owner in owners]):
            fail("clrig::%s and clrig::%s share %s; list it under a library that both may need" %
                 (name, home, owners[0]))

    defines = depset(transitive = [info.compilation_context.defines for info in infos])
    return struct(
        name = name,
        objects = objects,
        whole = whole,
        defines = defines.to_list(),
        needs = borrowed.keys(),
        flags = depset(flags).to_list(),
    )

def _cmake_call(library):
    flags = depset([_CMAKE_LIBRARIES.get(flag, flag) for flag in library.flags]).to_list()
    return "_clrig_add_library(%s%s DEFINES %s NEEDS %s)" % (
        library.name,
        " WHOLE_ARCHIVE" if library.whole else "",
        _quoted(library.defines),
        _quoted(["clrig::" + name for name in library.needs] + flags),
    )

def _pkg_config_fields(library):
    archive = "-lclrig_" + library.name
    if library.whole:
        # One word, so that pkg-config cannot reorder it.
        archive = "-Wl,--push-state,--whole-archive,%s,--pop-state" % archive
    packages = [_PKG_CONFIG_PACKAGES[flag] for flag in library.flags if flag in _PKG_CONFIG_PACKAGES]
    flags = [flag for flag in library.flags if flag not in _PKG_CONFIG_PACKAGES]
    return {
        "@CFLAGS@": " ".join(["-std=c++20"] + ["-D" + define for define in library.defines]),
        "@LIBS@": " ".join([archive] + flags),
        "@NAME@": library.name,
        "@REQUIRES@": ", ".join(["clrig-%s = %s" % (name, VERSION) for name in library.needs] + packages),
    }

def _expand(ctx, template, path, fields):
    """Returns {path: file}, for the template with its version and `fields` filled in."""
    file = ctx.actions.declare_file(ctx.label.name + "/" + path)
    substitutions = dict(fields, **{"@VERSION@": VERSION})
    ctx.actions.expand_template(template = template, output = file, substitutions = substitutions)
    return {path: file}

def _headers(info):
    """Maps "include/clrig/..." to the file, for each header that can be included so.

    The reader of piglit's tests is internal, and no other header includes it.
    """
    return {
        "include/" + header.path.split("/_virtual_includes/")[1].split("/", 1)[1]: header
        for header in info.compilation_context.headers.to_list()
        if "/_virtual_includes/" in header.path and "/golden/piglit/" not in header.path
    }

def _package_impl(ctx):
    libraries = {}
    for target, name in ctx.attr.libraries.items():
        libraries.setdefault(name, []).append(target)
    listed = [target.label for target in ctx.attr.libraries]

    files, homes, cmake = {}, {}, []
    for name, targets in libraries.items():
        library = _split_library(name, targets, homes, listed)
        archive = _archive(ctx, name, library.objects)
        files["lib/" + archive.basename] = archive
        cmake.append(_cmake_call(library))
        pc_path = "lib/pkgconfig/clrig-%s.pc" % name
        files.update(_expand(ctx, ctx.file.library_pc, pc_path, _pkg_config_fields(library)))
        for target in targets:
            files.update(_headers(target[CcInfo]))

    for target, path in ctx.attr.templates.items():
        files.update(_expand(ctx, target.files.to_list()[0], path, {"@LIBRARIES@": "\n".join(cmake)}))

    for target, folder in ctx.attr.files.items():
        for file in target.files.to_list():
            package = target.label.package
            files[folder + "/" + file.short_path[len(package):].lstrip("/")] = file

    manifest = ctx.actions.declare_file(ctx.label.name + ".manifest")
    ctx.actions.write(manifest, "".join([
        "%s\t%s\t%s\n" % ("755" if path.startswith(("bin/", "libexec/")) else "644", file.path, path)
        for path, file in files.items()
    ]))
    return [DefaultInfo(files = depset([manifest] + files.values()))]

clrig_package = rule(
    implementation = _package_impl,
    doc = "Builds the files to install, and NAME.manifest with a mode, source and path for each.",
    attrs = {
        "files": attr.label_keyed_string_dict(
            allow_files = True,
            doc = "The folder for each target's files, which keep their paths within the package.",
        ),
        "libraries": attr.label_keyed_string_dict(
            providers = [CcInfo],
            doc = """The installed library that each target joins. The target's dependencies join it
            too, unless an earlier library has them; it then depends on that one.""",
        ),
        "library_pc": attr.label(
            allow_single_file = True,
            mandatory = True,
            doc = "The template of each library's file for pkg-config.",
        ),
        "templates": attr.label_keyed_string_dict(
            allow_files = True,
            doc = "The path for each template, in which @VERSION@ and @LIBRARIES@ are filled in.",
        ),
    },
)
