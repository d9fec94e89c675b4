//! Starts other programs.

use std::io::{self, BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

/// Ctrl-C ends the running program; this process goes on just long enough to remove its copies.
static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let flag = Arc::<AtomicBool>::default();
    // Without the handlers, an interrupt only leaves a temporary folder behind.
    let _ = signal_hook::flag::register_conditional_default(signal_hook::consts::SIGINT, flag.clone());
    let _ = signal_hook::flag::register(signal_hook::consts::SIGINT, flag.clone());
    flag
});

pub fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

pub struct Finished {
    pub succeeded: bool,
    /// Standard output and standard error, as a terminal would have shown them.
    pub output: String,
}

impl Finished {
    /// What a failed program printed, from the first line that `is_error`, or else its last lines.
    pub fn excerpt(&self, is_error: impl Fn(&str) -> bool) -> Vec<String> {
        const MOST_LINES: usize = 12;
        let lines: Vec<&str> = self.output.lines().filter(|line| !line.trim().is_empty()).collect();
        let start = lines.iter().position(|line| is_error(line)).unwrap_or(lines.len().saturating_sub(MOST_LINES));
        lines[start..].iter().take(MOST_LINES).map(|&line| line.to_owned()).collect()
    }
}

pub fn run(command: Command) -> Result<Finished, String> {
    run_watching(command, |_| {})
}

/// Shows each line to `watch` as the program prints it.
pub fn run_watching(command: Command, watch: impl Fn(&str)) -> Result<Finished, String> {
    let program = command.get_program().to_string_lossy().into_owned();
    let finished = if is_interrupted() { None } else { Some(collect(command, watch)) };
    match finished.filter(|_| !is_interrupted()) {
        None => Err("interrupted".into()),
        Some(Err(error)) if error.kind() == io::ErrorKind::NotFound => {
            Err(format!("`{program}` was not found; `verify` needs it, so install it or put it on PATH"))
        }
        Some(finished) => finished.map_err(|error| format!("cannot run `{program}`: {error}")),
    }
}

fn collect(mut command: Command, watch: impl Fn(&str)) -> io::Result<Finished> {
    let (reader, writer) = io::pipe()?;
    let mut child = command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer).spawn()?;
    // It holds the pipe's writing ends, so reading would never end.
    drop(command);
    let mut output = String::new();
    for line in BufReader::new(reader).split(b'\n').map_while(Result::ok) {
        let line = String::from_utf8_lossy(&line);
        watch(&line);
        output.extend([&line, "\n"]);
    }
    Ok(Finished { succeeded: child.wait()?.success(), output })
}
