//! The Makefile reader, with the rules behind it.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| cmake_cuda_lint_fuzz::lint_and_fix("Makefile", text));
