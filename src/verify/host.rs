//! What the command lines of GCC and Clang mean, whether CMake or nvcc wrote them.

use std::collections::BTreeMap;
use std::path::Path;

use super::copy::BuildTree;
use super::makefiles::Call;
use super::process;
use super::setting::{Kind, Setting, Settings};
use crate::catalog::VERIFY;
use crate::files::paths;

/// Marks a `-l` for which the linker has no file.
pub const NOT_FOUND: &str = " (not on the search path)";

/// The words, with each option joined to its value.
fn joined(arguments: &[String]) -> impl Iterator<Item = String> {
    let mut words = arguments.iter();
    std::iter::from_fn(move || {
        let word = words.next()?;
        let value = if VERIFY.host_with_value.contains(word) { words.next() } else { None };
        Some(word.clone() + value.map_or("", String::as_str))
    })
}

/// The last counts: CMake's own `-c` and `-o` follow the project's flags.
pub fn value_of<'a>(option: &str, arguments: &'a [String]) -> Option<&'a str> {
    arguments.windows(2).rfind(|pair| pair[0] == option).map(|pair| pair[1].as_str())
}

/// One name for a file or folder, whichever links lead to it.
pub fn locate(folder: &str, path: &str) -> String {
    paths::resolve(&Path::new(folder).join(path)).unwrap_or_else(|_| paths::join(folder, path))
}

/// The compiler that a call runs. A bare name is found on `PATH`, not in the call's folder.
pub fn compiler(call: &Call) -> Setting {
    Kind::Compiler.of(if call.program.contains('/') {
        locate(&call.folder, &call.program)
    } else {
        call.program.clone()
    })
}

/// Whether an include path, as it stands in a setting, is one of the toolkit's.
pub fn is_toolkit_include(path: &str) -> bool {
    let folder = path.strip_suffix("/cccl").unwrap_or(path);
    paths::is_absolute(folder) && Path::new(folder).join("cuda_runtime.h").exists()
}

pub fn compile_settings(tree: &BuildTree, folder: &str, arguments: &[String]) -> Settings {
    let mut settings = Settings::new();
    // Of these, only the last counts.
    let (mut macros, mut optimization, mut standard) = (BTreeMap::new(), None, None);
    for word in joined(arguments).filter(|word| word.starts_with('-')) {
        let after = |starts: &[&str]| starts.iter().find_map(|start| word.strip_prefix(start));
        if let Some(definition) = after(&["-D"]) {
            let name = definition.split('=').next().unwrap_or_default();
            let is_bare = definition[name.len()..] == *"=1";
            macros.insert(name.to_owned(), macro_text(if is_bare { name } else { definition }));
        } else if let Some(name) = after(&["-U"]) {
            // Beyond cancelling a -D, it acts only on the compiler's own macros.
            if macros.remove(name).is_none() && name.starts_with('_') {
                macros.insert(name.to_owned(), format!("{name} undefined"));
            }
        } else if let Some(path) = after(&["-I", "-isystem=", "-isystem", "-iquote", "-idirafter"]) {
            let path = locate(folder, path);
            if !tree.compiler_fact("IMPLICIT_INCLUDE_DIRECTORIES").any(|implicit| implicit == path) {
                settings.insert(Kind::Include.of(tree.portable(&path)));
            }
        } else if let Some(name) = after(&["-std=", "--std="]) {
            standard = Some(standard_name(name));
        } else if word.starts_with("-O") {
            optimization = Some(word);
        } else {
            settings.insert(Kind::HostOption.of(tree.portable(&word.replace("-fpic", "-fPIC"))));
        }
    }
    let default = tree.compiler_fact("STANDARD_COMPUTED_DEFAULT").next().map(|number| format!("c++{number}"));
    settings.extend(standard.filter(|name| Some(name) != default.as_ref()).map(|name| Kind::Standard.of(name)));
    settings.extend(optimization.map(|level| Kind::HostOption.of(level)));
    settings.extend(macros.values().map(|text| Kind::Macro.of(tree.portable(text))));
    settings.retain(|setting| {
        let is_idle = |word| VERIFY.host_ignored.starts(word) || VERIFY.host_for_linker.starts(word);
        setting.kind != Kind::HostOption || !is_idle(&setting.value)
    });
    settings
}

/// FindCUDA defines `my-lib_EXPORTS` where CMake defines `my_lib_EXPORTS`. Only the second is a name.
fn macro_text(definition: &str) -> String {
    let is_export = definition.ends_with("_EXPORTS") && !definition.contains('=');
    definition.chars().map(|it| if is_export && !it.is_ascii_alphanumeric() { '_' } else { it }).collect()
}

/// nvcc has no GNU dialects, so a dialect is not told from its standard.
fn standard_name(name: &str) -> String {
    let name = name.replace("gnu", "c");
    VERIFY.standards.get(&name).cloned().unwrap_or(name)
}

/// The headers that a compile command reads, as its own preprocessor finds them.
pub fn headers_read(call: &Call) -> Result<Vec<String>, String> {
    let writes = |word: &String| word == "-c" || word.starts_with("-o") || word.starts_with("-M");
    let mut command = call.command();
    // -MG passes over headers that the build has yet to generate.
    command.args(joined(&call.arguments).filter(|word| !writes(word))).args(["-M", "-MG", "-H"]);
    let output = process::run(command)?.output;
    let listed = output.lines().filter_map(|line| line.strip_prefix('.')?.trim_start_matches('.').strip_prefix(' '));
    Ok(listed.map(|path| locate(&call.folder, path)).collect())
}

/// The name in `libname.a` or `libname.so.1`.
pub fn library_name(path: &str) -> Option<&str> {
    let unversioned = paths::file_name(path).trim_end_matches(|it: char| it.is_ascii_digit() || it == '.');
    [".a", ".so"]
        .iter()
        .find_map(|ending| unversioned.strip_suffix(ending))
        .map(|it| it.strip_prefix("lib").unwrap_or(it))
}

pub fn link_settings(tree: &BuildTree, call: &Call, output: &str) -> Settings {
    let words: Vec<String> = joined(&call.arguments).filter(|word| word != output && !word.starts_with("-o")).collect();
    let given = words.iter().filter_map(|word| word.strip_prefix("-L"));
    let search_path: Vec<&str> = given.chain(tree.compiler_fact("IMPLICIT_LINK_DIRECTORIES")).collect();
    let is_found = |name: &str| {
        let exists = |file: String| Path::new(&call.folder).join(file).exists();
        search_path.iter().any(|folder| ["so", "a"].iter().any(|ending| exists(format!("{folder}/lib{name}.{ending}"))))
    };
    let mut settings = Settings::from([Kind::Output.of(paths::file_name(output))]);
    let mut has_runtime = false;
    for word in &words {
        let searched = word.strip_prefix("-l");
        if let Some(name) = searched.or_else(|| library_name(word).filter(|_| !word.starts_with('-'))) {
            // Of the two runtimes, the linker takes the first.
            let is_shadowed = matches!(name, "cudart" | "cudart_static") && std::mem::replace(&mut has_runtime, true);
            if !is_shadowed && !tree.compiler_fact("IMPLICIT_LINK_LIBRARIES").any(|implicit| implicit == name) {
                let mark = if searched.is_none() || is_found(name) { "" } else { NOT_FOUND };
                settings.insert(Kind::Library.of([name, mark].concat()));
            }
        } else if VERIFY.link_options.starts(word) && !VERIFY.link_ignored.starts(word) {
            let option = if word == "-Wl,--export-dynamic" { "-rdynamic" } else { word };
            settings.insert(Kind::LinkOption.of(tree.portable(option)));
        }
    }
    settings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_source_follows_the_last_c() {
        let arguments = super::super::makefiles::split("-c -O3 -o a.o -c a.cpp");
        assert_eq!(value_of("-c", &arguments), Some("a.cpp"));
    }

    #[test]
    fn spellings_of_one_thing_share_a_name() {
        assert_eq!(library_name("../lib/libcudart.so.12.9"), Some("cudart"));
        assert_eq!(library_name("libhdf5.a"), Some("hdf5"));
        assert_eq!(library_name("libs/a.cu.o"), None);
        assert_eq!(standard_name("gnu++1y"), "c++14");
        assert_eq!(macro_text("my-lib_EXPORTS"), "my_lib_EXPORTS");
        assert_eq!(macro_text("A=my-lib_EXPORTS"), "A=my-lib_EXPORTS");
    }
}
