//! Reads the commands of each target from the Makefiles that CMake generated.

use std::process::Command;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};
use rustc_hash::{FxHashMap, FxHashSet};

use super::copy::{BuildTree, read_text};
use super::process;
use crate::files::paths;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Nvcc,
    HostCompiler,
    /// Or the archiver.
    Linker,
}

/// A command that compiles or links, with its response files read in.
#[derive(Debug, PartialEq, Eq)]
pub struct Call {
    pub tool: Tool,
    pub folder: String,
    pub program: String,
    pub arguments: Vec<String>,
}

impl Call {
    /// A command that runs nvcc, also through a launcher such as ccache, is nvcc's. Any other is `otherwise`'s.
    fn new(folder: &str, words: &[String], otherwise: Option<Tool>) -> Option<Call> {
        let is_nvcc = |word: &String| matches!(paths::file_name(word), "nvcc" | "nvcc.exe");
        let (tool, start) = match words.iter().take(2).position(is_nvcc) {
            Some(start) => (Tool::Nvcc, start),
            None => (otherwise?, 0),
        };
        let (program, rest) = words[start..].split_first()?;
        let (mut arguments, mut rest) = (Vec::new(), rest.iter());
        while let Some(word) = rest.next() {
            let file = if word == "--options-file" { rest.next().map(String::as_str) } else { word.strip_prefix('@') };
            match file {
                Some(file) => arguments.extend(split(&read_text(&paths::join(folder, file)))),
                None => arguments.push(word.clone()),
            }
        }
        Some(Call { tool, folder: folder.to_owned(), program: program.clone(), arguments })
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.current_dir(&self.folder);
        command
    }
}

/// The words of a shell command. One with unbalanced quotes is left for its tool to refuse.
pub fn split(line: &str) -> Vec<String> {
    shlex::split(line).unwrap_or_else(|| line.split_whitespace().map(str::to_owned).collect())
}

/// Every target by name, also those that are not built by default.
pub fn calls_by_target(tree: &BuildTree) -> Result<Vec<(String, Vec<Call>)>, String> {
    let list = read_text(&paths::join(&tree.folder, "CMakeFiles/TargetDirectories.txt"));
    let of_target = |folder: &str| {
        let makefile = ["flags.make", "build.make"].map(|name| read_text(&paths::join(folder, name))).join("\n");
        let mut calls = Vec::new();
        for (line, compiles) in recipes(&makefile) {
            add_calls(tree, &split(&line), compiles, &mut calls)?;
        }
        drop_unlinked_objects(&mut calls);
        let name = paths::file_name(folder);
        Ok((name.strip_suffix(".dir").unwrap_or(name).to_owned(), calls))
    };
    list.lines().map(of_target).collect()
}

/// FindCUDA attaches its rule to the source, so each target that lists the source has the rule of the first one too.
fn drop_unlinked_objects(calls: &mut Vec<Call>) {
    let links = calls.iter().filter(|call| call.tool == Tool::Linker);
    let linked: FxHashSet<String> =
        links.flat_map(|call| &call.arguments).map(|it| paths::file_name(it).into()).collect();
    let is_stray = |name: &str| name.contains("_generated_") && name.ends_with(".o") && !linked.contains(name);
    let makes_stray =
        |call: &Call| call.arguments.windows(2).any(|it| it[0] == "-o" && is_stray(paths::file_name(&it[1])));
    calls.retain(|call| linked.is_empty() || !makes_stray(call));
}

/// Each line of each recipe as the shell gets it, and whether it is CMake's own rule for compiling a source.
fn recipes(makefile: &str) -> impl Iterator<Item = (String, bool)> {
    static REFERENCE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\$\$|\$\((\w+)\)").expect("the pattern is valid"));
    let assignments = makefile.lines().filter(|line| !line.starts_with(['\t', '#']));
    let variables: FxHashMap<&str, String> = assignments
        .filter_map(|line| line.split_once(" = "))
        .map(|(name, value)| (name, value.replace("$$", "$").replace("\\#", "#")))
        .collect();
    makefile.lines().filter_map(|line| line.strip_prefix('\t')).map(move |line| {
        let expanded = REFERENCE.replace_all(line, |reference: &Captures| match reference.get(1) {
            Some(name) => variables.get(name.as_str()).map_or("", String::as_str),
            None => "$",
        });
        (expanded.into_owned(), line.contains("_FLAGS)") && line.contains(" -c "))
    })
}

fn add_calls(tree: &BuildTree, line: &[String], compiles: bool, calls: &mut Vec<Call>) -> Result<(), String> {
    let mut folder = tree.folder.clone();
    for words in line.split(|word| word == "&&") {
        match words {
            [cd, path] if cd == "cd" => folder = paths::join(&folder, path),
            [_, _, mode, script, ..] if mode == "cmake_link_script" => {
                let script = read_text(&paths::join(&folder, script));
                calls.extend(script.lines().filter_map(|line| Call::new(&folder, &split(line), Some(Tool::Linker))));
            }
            [cmake, options @ .., mode, script]
                if mode == "-P" && options.iter().any(|word| word.starts_with("generated_file:")) =>
            {
                let mut cmake = Command::new(cmake);
                cmake.current_dir(&folder).args(options);
                calls.push(replay(tree, cmake, &folder, script)?);
            }
            _ => calls.extend(Call::new(&folder, words, compiles.then_some(Tool::HostCompiler))),
        }
    }
    Ok(())
}

/// FindCUDA puts nvcc's command together at build time, in a script for each source. CMake itself tells the result.
fn replay(tree: &BuildTree, mut cmake: Command, folder: &str, script: &str) -> Result<Call, String> {
    let wrapper = paths::join(&tree.copy.scratch, "replay.cmake");
    std::fs::write(&wrapper, include_str!("replay.cmake"))
        .map_err(|error| format!("cannot write {wrapper}: {error}"))?;
    cmake.arg(format!("-Dscript_to_replay={script}")).args(["-P", &wrapper]);
    let finished = process::run(cmake)?;
    let calls = finished.output.split('\u{1E}').skip(1).filter_map(|record| {
        let words: Vec<String> = record.rsplit_once('\u{1F}')?.0.split('\u{1F}').map(str::to_owned).collect();
        Call::new(folder, &words, None)
    });
    // The first run of nvcc only lists the headers.
    let mut compiling = calls.filter(|call| !call.arguments.iter().any(|word| word == "-M" || word == "-MM"));
    compiling.next().ok_or_else(|| {
        let reason = finished.excerpt(|line| line.starts_with("CMake Error")).join(" ");
        tree.portable(&format!("FindCUDA's script {script} does not run nvcc: {reason}"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn recipes_are_expanded_as_make_would() {
        let makefile =
            "CXX_FLAGS = -DA=\"\\#$$x\"\n# B = 1\na.o: a.cpp\n\tc++ $(CXX_FLAGS) $(B) -c a$$.cpp\n\techo $(CXX_FLAGS)";
        let expected = [("c++ -DA=\"#$x\"  -c a$.cpp".to_owned(), true), ("echo -DA=\"#$x\"".to_owned(), false)];
        assert_eq!(recipes(makefile).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn nvcc_is_found_behind_a_launcher_and_response_files_are_read() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.rsp"), "-I\"a b\"").unwrap();
        let folder = paths::from_native(folder.path());
        let call = Call::new(&folder, &split("ccache cuda/nvcc --options-file a.rsp -G @a.rsp"), None).unwrap();
        assert_eq!((call.tool, call.program.as_str()), (Tool::Nvcc, "cuda/nvcc"));
        assert_eq!(call.arguments, ["-Ia b", "-G", "-Ia b"]);
        assert_eq!(Call::new(&folder, &split("cp a b nvcc"), None), None);
    }
}
