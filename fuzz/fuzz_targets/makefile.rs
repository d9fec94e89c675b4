//! The Makefile reader, with the rules behind it.
#![no_main]

/// A Makefile that does not mention nvcc is never read.
const MENTION: &[u8] = b"\n# nvcc\n";

libfuzzer_sys::fuzz_target!(|text: &[u8]| cmake_cuda_lint_fuzz::lint_and_fix("Makefile", &[text, MENTION].concat()));
