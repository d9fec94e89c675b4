//! Lints and fixes a small project whose build file is the fuzzer's input.

use std::fs;
use std::sync::OnceLock;

use cmake_cuda_lint::driver::{Mode, Request, run};
use cmake_cuda_lint::files::Files;
use tempfile::TempDir;

const SOURCES: [(&str, &str); 4] = [
    ("main.cpp", "#include <cuda_runtime.h>\nvoid launch();\nint main() { launch(); }\n"),
    ("main.cu", "__device__ int doubled(int);\n__global__ void k(int* x) { *x = doubled(*x); }\nint main() {}\n"),
    ("doubled.cu", "__device__ int doubled(int x) { return 2 * x; }\n"),
    ("kernels.cu", "__global__ void child() {}\n__global__ void parent() { child<<<1, 1>>>(); }\nvoid launch() {}\n"),
];

/// The sources are written once. `text` takes the place of the file `name` in memory.
pub fn lint_and_fix(name: &str, text: &[u8]) {
    static FOLDER: OnceLock<TempDir> = OnceLock::new();
    let folder = FOLDER.get_or_init(|| {
        let folder = TempDir::with_prefix("fuzz").unwrap();
        // A Makefile is read only if the one on disk mentions nvcc.
        for (name, code) in SOURCES.into_iter().chain([(name, "# nvcc\n")]) {
            fs::write(folder.path().join(name), code).unwrap();
        }
        folder
    });
    let files = Files::default();
    files.adopt(files.draft(&folder.path().join(name).to_string_lossy(), text.to_vec()));
    let outcome = run(&files, &Request { unsafe_fixes: true, ..Request::of(folder.path()) }, Mode::Preview);
    // Input may be refused, but a fix must parse and settle.
    for error in outcome.errors {
        assert!(!error.contains("would not parse") && !error.contains("do not settle"), "{error}");
    }
}
