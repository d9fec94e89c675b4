//! Output that the docs show is what the binary prints.

use std::fs;
use std::process::Command;

use crate::folder::*;

#[test]
fn each_console_block_is_true() {
    let top = env!("CARGO_MANIFEST_DIR");
    for page in ["README.md", "docs/usage.md"] {
        let text = fs::read_to_string(format!("{top}/{page}")).unwrap().replace('\r', "");
        let blocks: Vec<&str> = text.split("```console\n$ cmake-cuda-lint ").skip(1).collect();
        assert!(!blocks.is_empty(), "{page} shows no output");
        for block in blocks {
            let (arguments, shown) = block.split_once("```").unwrap().0.split_once('\n').unwrap();
            let run =
                Run::of(Command::new(BINARY).current_dir(top).env_remove("CLICOLOR_FORCE").args(arguments.split(' ')));
            // A line of three dots stands for what the page leaves out.
            let printed = run.stdout + &run.stderr;
            for part in shown.split("...\n") {
                assert!(printed.contains(part), "{page} shows\n{part}\nbut `{arguments}` prints\n{printed}");
            }
        }
    }
}
