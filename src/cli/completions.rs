//! `cmake-cuda-lint completions SHELL`.

use clap::CommandFactory;

use super::{Cli, Status, print};

#[derive(clap::Args)]
pub struct Arguments {
    shell: clap_complete::Shell,
}

pub fn run(arguments: Arguments) -> Result<Status, String> {
    // The generator panics if a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Cli::command(), env!("CARGO_PKG_NAME"), &mut script);
    print(|out| out.write_all(&script)).map(|()| Status::Clean)
}
