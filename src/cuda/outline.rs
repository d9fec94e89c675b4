//! Reads a file's directives, and skips its code.

use memchr::memmem;

use super::lexer::{Lexer, name_of, split_directive};
use super::preprocessor::Conditionals;
use super::{Mention, Outline};

const DEVICE_WORDS: [&str; 4] = ["__global__", "__device__", "__constant__", "__managed__"];

pub fn outline(text: &[u8]) -> Outline {
    let may_launch = memmem::find_iter(text, "<<").any(|at| text[at + 2..].trim_ascii_start().starts_with(b"<"));
    let may_have_device_code = DEVICE_WORDS.iter().any(|word| memmem::find(text, word.as_bytes()).is_some());
    let mut outline = Outline { may_launch, may_have_device_code, ..Outline::default() };
    let (mut lexer, mut conditionals) = (Lexer::new(text), Conditionals::default());
    while let Some((offset, line)) = lexer.next_directive() {
        let (name, rest) = split_directive(line);
        conditionals.follow(name, rest);
        let live = conditionals.liveness();
        // What a directive names runs to the end of its line.
        let mention = |to_end: &[u8], length: usize| Mention {
            name: name_of(&to_end[..length]),
            offset: (offset + 1 + line.len() - to_end.len()) as u32,
            certain: live.is_certain(),
        };
        match (name, rest) {
            _ if live.is_dead() => {}
            (b"include", [b'<' | b'"', path @ ..]) => {
                outline.includes.push(mention(path, path.iter().take_while(|byte| !b">\"\n".contains(byte)).count()));
            }
            (b"include", _) => outline.has_computed_include = true,
            (b"pragma", [b'o', b'm', b'p', ..]) if outline.openmp.as_ref().is_none_or(|first| !first.certain) => {
                outline.openmp = Some(mention(rest, rest.trim_ascii_end().len()));
            }
            _ => {}
        }
    }
    outline
}
