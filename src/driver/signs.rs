//! Whether a tree has anything to do with CUDA. A large one that has not is only parsed.

use memchr::memmem;

use crate::files::{File, Files, LIST_FILE, Tree, paths, side_by_side};
use crate::syntax::Command;

/// A smaller tree is evaluated all the same: that takes no time, and finds the loops that never end.
const MIN_FILES: usize = 200;
const MIN_BYTES: usize = 128 << 10;

/// One of these starts every name, flag and path by which CMake code can reach CUDA, apart from the language's own name.
const STARTS: [&str; 9] =
    ["CUDA_", "CUDA::", "CUDAToolkit", "CUDAARCHS", "CMAKE_CUDA", "FindCUDA", "cuda", "nvcc", "NVCC"];

/// Whether no rule can have anything to say about the projects in the folder `top`, which holds all that they can read.
pub fn is_large_without_cuda(files: &Files, tree: &Tree, top: &str) -> bool {
    let cmake_files = paths::below(&tree.cmake_files, top);
    let bytes = || cmake_files.iter().filter_map(|path| files.read(path).ok()).map(|it| it.text.len()).sum::<usize>();
    let is_small = cmake_files.len() < MIN_FILES && bytes() < MIN_BYTES;
    if is_small || paths::below(&tree.sources, top).iter().any(|path| path.ends_with(".cu")) {
        return false;
    }
    let plain = side_by_side(cmake_files, |path| files.read(path).ok().filter(|file| !may_matter(file)));
    let Some(plain) = plain.into_iter().collect::<Option<Vec<&File>>>() else { return false };
    // `config.h.cmake` and its kin are no CMake code, and only a fault if something runs them.
    let broken = plain.iter().filter(|file| !file.is_template() && file.script().is_err());
    let broken: Vec<&str> = broken.map(|file| module_name(&file.path)).collect();
    let commands = plain.iter().flat_map(|file| file.commands());
    let mut loads = commands.filter(|(_, command)| command.name == "include" || command.name == "find_package");
    !broken.contains(&LIST_FILE) && !loads.any(|(site, _)| broken.contains(&module_name(files.argument(site, 0))))
}

fn module_name(path: &str) -> &str {
    paths::file_name(path).trim_end_matches(".cmake").trim_start_matches("Find")
}

/// Only evaluation tells whether a suppression is used, or a file with lone CRs is run.
fn may_matter(file: &File) -> bool {
    let has = |text: &str| memmem::find(file.text.as_bytes(), text.as_bytes()).is_some();
    let names_cuda = |command: &Command| {
        command.name.starts_with("cuda_") || command.arguments.iter().any(|it| is_sign(&file.text[it.content.range()]))
    };
    // Parses the file on this thread, while other threads parse theirs.
    let mut commands = file.commands();
    let has_letters = ["CUDA", "uda", "nvcc", "NVCC", ".cu"].into_iter().any(has);
    has("cmake-cuda-lint") || (has("\r") && !has("\n")) || (has_letters && commands.any(|(_, it)| names_cuda(it)))
}

fn is_sign(argument: &str) -> bool {
    let is_name = |character: char| character.is_ascii_alphanumeric() || character == '_';
    let is_sign_at = |(at, start): (usize, &str)| {
        let (before, after) = (&argument[..at], &argument[at + start.len()..]);
        let is_prose = before.ends_with(' ') && after.starts_with(' ');
        (!before.ends_with(is_name) || before.ends_with("-l")) && !is_prose
    };
    argument.split([';', ':', ',', '>']).any(|item| item == "CUDA" || item.ends_with(".cu"))
        || STARTS.iter().any(|start| argument.match_indices(start).any(is_sign_at))
}

#[cfg(test)]
mod tests {
    use super::is_sign;

    #[test]
    fn names_are_signs_and_prose_is_not() {
        for sign in ["CUDA", "CXX;CUDA", "${CUDA_LIBRARIES}", "CUDA::cublas", "-lcudart", "/opt/cuda/include", "*.cu"] {
            assert!(is_sign(sign), "{sign}");
        }
        for other in
            ["Use the CUDA build of FFTW", "flags for the cuda compiler", "OpenCV_CUDA", "barracuda.cpp", "a.cue"]
        {
            assert!(!is_sign(other), "{other}");
        }
    }
}
