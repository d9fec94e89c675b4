//! The CMake parser and evaluator, with the rules and fixes behind them.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| cmake_cuda_lint_fuzz::lint_and_fix("CMakeLists.txt", text));
