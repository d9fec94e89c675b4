//! nvcc's options, and the spellings of architectures.
#![no_main]

use cmake_cuda_lint::nvcc::*;

libfuzzer_sys::fuzz_target!(|line: &str| {
    let options = parse_command_line(line.split(' '));
    let code = options.iter().find(|(name, _)| *name == "code").map(|(_, value)| *value);
    for &(name, value) in &options {
        rejects_host_flag(name, value);
        respell_option(name, value, code.is_some());
        respell_items(value);
        gencode_for_names(value);
        let request = match name {
            "gencode" => Request::of_gencode(value),
            "arch" => Request::of_arch(value, code),
            _ => Request::of_item(value),
        };
        // What is written into CUDA_ARCHITECTURES must read back as the same code.
        let is_known = request.architectures().iter().all(|architecture| architecture.number().is_some());
        let codes = CodeSet::from_iter([&request]);
        let items: Vec<Request> = codes.items().iter().map(|item| Request::of_item(item)).collect();
        assert!(!is_known || CodeSet::from_iter(&items) == codes, "{request:?}");
    }
});
