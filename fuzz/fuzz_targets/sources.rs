//! The scan of C++ and CUDA sources, at both depths.
#![no_main]

use cmake_cuda_lint::cuda::{outline, scan};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let (outline, scan) = (outline(text), scan(text));
    // Findings point at these places.
    for mention in outline.includes.iter().chain(scan.symbols.iter().map(|symbol| &symbol.at)) {
        assert!(mention.offset as usize <= text.len());
    }
});
