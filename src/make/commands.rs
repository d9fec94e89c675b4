//! What one line of a recipe asks a compiler to do.

use super::variables::words;
use crate::catalog::NVCC;
use crate::files::paths;
use crate::model::{Channel, Flag, Logic, Unknown, Value, Word};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Compile,
    DeviceLink,
    LinkProgram,
    /// A library, PTX, a list of dependencies.
    Other,
}

pub struct Command {
    pub is_nvcc: bool,
    pub action: Action,
    pub flags: Vec<Flag>,
    /// The files that it is given, and the words that may be files.
    pub inputs: Vec<Word>,
}

impl Command {
    /// What makes a line more than one call.
    pub const OPERATORS: [char; 5] = [';', '&', '|', '`', '>'];

    /// `None` for a line that is not one plain call of a compiler.
    pub fn parse(logic: &Logic, line: &Value) -> Option<Command> {
        if line.render().contains(Command::OPERATORS) {
            return None;
        }
        let words = words(logic, line);
        let start =
            words.iter().position(|word| !matches!(word.text.trim_start_matches(['@', '-', '+']), "" | "ccache"))?;
        let program = paths::file_name(words[start].text.trim_start_matches(['@', '-', '+'])).trim_matches('"');
        let is_nvcc = matches!(program, "nvcc" | "nvcc.exe" | "${NVCC}");
        if !is_nvcc && !NVCC.host_compilers.contains(program) {
            return None;
        }
        // A variable that nothing sets is empty unless the user gives it.
        let given: Vec<Word> =
            words[start + 1..].iter().filter(|word| !word.is_only(Unknown::Environment)).cloned().collect();
        let parsed = Flag::parse(logic, &given, Channel::NvccFlags);
        let (inputs, flags): (Vec<Flag>, Vec<Flag>) =
            parsed.into_iter().partition(|it| it.name.is_empty() && !it.value.starts_with('-'));
        let has = |names: &[&str]| flags.iter().any(|flag| names.contains(&flag.name));
        let action = match () {
            _ if has(&["dlink"]) => Action::DeviceLink,
            _ if has(&["c", "dc", "dw"]) => Action::Compile,
            _ if has(&["shared", "lib", "ptx", "cubin", "fatbin", "optix-ir", "cuda", "E", "M", "MM", "r"]) => {
                Action::Other
            }
            _ => Action::LinkProgram,
        };
        let inputs = inputs.into_iter().map(|input| input.words[0].clone()).collect();
        Some(Command { is_nvcc, action, flags, inputs })
    }

    pub fn values_of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Flag> {
        self.flags.iter().filter(move |flag| flag.name == name)
    }
}
