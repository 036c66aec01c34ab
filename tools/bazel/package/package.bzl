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
    "-lgmock": "gmock = @GOOGLETEST@",
    "-lgtest": "gtest = @GOOGLETEST@",
}

_GOOGLETEST = ["-lgmock", "-lgtest"]
_SOURCES = "share/clrig/source/clrig/"

_SourcesInfo = provider(
    "The sources that may include GoogleTest, and the private headers of their dependencies.",
    fields = ["files", "owners"],
)

def _uses_googletest(target):
    inputs = target[CcInfo].linking_context.linker_inputs.to_list()
    return any([flag in _GOOGLETEST for input in inputs for flag in input.user_link_flags])

def _sources_impl(target, ctx):
    below = [dep[_SourcesInfo] for dep in getattr(ctx.rule.attr, "deps", []) if _SourcesInfo in dep]
    is_bound = _uses_googletest(target)
    own = [
        file
        for file in getattr(ctx.rule.files, "srcs", [])
        if is_bound or file.extension == "h"
    ]
    return [_SourcesInfo(
        files = depset(own, transitive = [info.files for info in below]),
        owners = depset([target.label] if is_bound else [], transitive = [info.owners for info in below]),
    )]

_sources = aspect(implementation = _sources_impl, attr_aspects = ["deps"])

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

def _split_library(name, targets, homes, listed, held_back = []):
    """Claims for `name` the objects that no earlier library holds, and notes them in `homes`."""
    objects, flags, whole, borrowed, owners = [], [], False, {}, []
    infos = [target[CcInfo] for target in targets]
    inputs = depset(
        transitive = [info.linking_context.linker_inputs for info in infos],
        order = "topological",
    )
    for input in inputs.to_list():
        if input.owner in held_back:
            continue
        flags += input.user_link_flags
        for library in input.libraries:
            home = homes.setdefault(input.owner, name)
            if home == name:
                objects += library.pic_objects or library.objects
                whole = whole or library.alwayslink
                owners.append(input.owner)
            else:
                borrowed.setdefault(home, []).append(input.owner)
    if not objects:
        fail("clrig::%s has no code of its own; list it before the libraries that use it" % name)

    # Sharing a helper must not make one library bring in all of another.
    for home, shared in borrowed.items():
        if not home.endswith("_core") and not any([owner in listed for owner in shared]):
            fail("clrig::%s and clrig::%s share %s; list it under a library that both may need" %
                 (name, home, shared[0]))

    defines = depset(transitive = [info.compilation_context.defines for info in infos])
    return struct(
        name = name,
        objects = objects,
        owners = owners,
        whole = whole,
        defines = defines.to_list(),
        needs = borrowed.keys(),
        flags = depset(flags).to_list(),
    )

def _cmake_call(library, sources):
    flags = depset([_CMAKE_LIBRARIES.get(flag, flag) for flag in library.flags]).to_list()
    return "_clrig_add_library(%s%s DEFINES %s NEEDS %s SOURCES %s)" % (
        library.name,
        " WHOLE_ARCHIVE" if library.whole else "",
        _quoted(library.defines),
        _quoted(["clrig::" + name for name in library.needs] + flags),
        _quoted([file.short_path for file in sources]),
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
    """Returns {path: file}, for the template with the versions and `fields` filled in."""
    draft = ctx.actions.declare_file("%s/%s.in" % (ctx.label.name, path))
    substitutions = dict(fields, **{"@VERSION@": VERSION})
    ctx.actions.expand_template(template = template, output = draft, substitutions = substitutions)
    file = ctx.actions.declare_file(ctx.label.name + "/" + path)
    ctx.actions.run_shell(
        command = 'v=$(pkg-config --modversion gmock) && sed "s/@GOOGLETEST@/$v/g" "$1" >"$2"',
        arguments = [draft.path, file.path],
        inputs = [draft],
        outputs = [file],
        mnemonic = "Expand",
        use_default_shell_env = True,
    )
    return {path: file}

def _including(ctx, name, paths):
    file = ctx.actions.declare_file("%s/%s.cc" % (ctx.label.name, name))
    ctx.actions.write(file, "".join(['#include "%s"\n' % path for path in paths]))
    return file

def _manifest(ctx, files, sources):
    """Lists `files` and the headers that are needed. Returns the list, and all that it may name."""
    known = ctx.actions.declare_file(ctx.label.name + "/files")
    ctx.actions.write(known, "".join([
        "%s\t%s\t%s\n" % ("755" if path.startswith(("bin/", "libexec/")) else "644", file.path, path)
        for path, file in files.items()
    ]))
    lists = [
        known,
        _including(ctx, "public", ["clrig/" + path for path in ctx.attr.headers]),
        _including(ctx, "sources", [file.path for file in sources]),
    ]
    contexts = [target[CcInfo].compilation_context for target in ctx.attr.libraries]
    flags = ctx.actions.args().add("-iquote.")
    flags.add_all(depset(transitive = [context.includes for context in contexts]), format_each = "-I%s")
    headers = [context.headers for context in contexts]
    headers += [target[_SourcesInfo].files for target in ctx.attr.libraries]

    manifest = ctx.actions.declare_file(ctx.label.name + ".manifest")
    ctx.actions.run(
        executable = ctx.file._list_headers,
        arguments = [file.path for file in [manifest] + lists] + [flags],
        inputs = depset(lists, transitive = headers),
        outputs = [manifest],
        mnemonic = "Manifest",
        use_default_shell_env = True,
    )
    return depset([manifest] + files.values(), transitive = headers)

def _package_impl(ctx):
    groups = {}
    for target, name in ctx.attr.libraries.items():
        groups.setdefault(name, []).append(target)
    listed = [target.label for target in ctx.attr.libraries]

    # GoogleTest keeps no binary interface between versions. So what includes it has an archive of
    # its own, which CMake can compile anew, and the rest goes into NAME_core.
    infos = [target[_SourcesInfo] for target in ctx.attr.libraries]
    bound = depset(transitive = [info.owners for info in infos]).to_list()
    sources = [
        file
        for file in depset(transitive = [info.files for info in infos]).to_list()
        if file.extension == "cc"
    ]
    homes, libraries = {}, []
    for name, targets in groups.items():
        if any([target.label in bound for target in targets]):
            libraries.append(_split_library(name + "_core", targets, homes, listed, bound))
        libraries.append(_split_library(name, targets, homes, listed))

    files, cmake = {_SOURCES + file.short_path: file for file in sources}, []
    for library in libraries:
        archive = _archive(ctx, library.name, library.objects)
        files["lib/" + archive.basename] = archive
        packages = [owner.package for owner in library.owners if owner in bound]
        cmake.append(_cmake_call(library, [file for file in sources if file.owner.package in packages]))
        pc_path = "lib/pkgconfig/clrig-%s.pc" % library.name
        files.update(_expand(ctx, ctx.file.library_pc, pc_path, _pkg_config_fields(library)))

    for target, path in ctx.attr.templates.items():
        template = target[DefaultInfo].files.to_list()[0]
        files.update(_expand(ctx, template, path, {"@LIBRARIES@": "\n".join(cmake)}))

    for target, folder in ctx.attr.files.items():
        for file in target[DefaultInfo].files.to_list():
            package = target.label.package
            files[folder + "/" + file.short_path[len(package):].lstrip("/")] = file
    return [DefaultInfo(files = _manifest(ctx, files, sources))]

clrig_package = rule(
    implementation = _package_impl,
    doc = "Builds the files to install, and NAME.manifest with a mode, source and path for each.",
    attrs = {
        "files": attr.label_keyed_string_dict(
            allow_files = True,
            doc = "The folder for each target's files, which keep their paths within the package.",
        ),
        "headers": attr.string_list(
            doc = "The public headers. They are installed with those that they include.",
        ),
        "libraries": attr.label_keyed_string_dict(
            aspects = [_sources],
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
            doc = "The path for each template, in which @VERSION@, @GOOGLETEST@ and @LIBRARIES@ are filled in.",
        ),
        "_list_headers": attr.label(default = "list_headers.sh", allow_single_file = True),
    },
)
