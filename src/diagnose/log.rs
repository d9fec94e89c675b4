//! Cuts a log into messages, and keeps those that we recognise.

use std::io::{self, BufRead, Read};

use super::patterns::{PATTERNS, normal_form};
use crate::catalog::ERRORS;
use crate::syntax::Version;

/// The rest of a longer line is read as another line.
const MAX_LINE: u64 = 1 << 20;
/// How much of the messages of one kind is kept, to look for names in.
const MAX_EVIDENCE: usize = 64 << 10;
const MAX_QUOTE: usize = 200;

/// The messages of a log that fit the same patterns.
pub struct Symptom {
    /// The first of them, shortened, and its line.
    pub quote: String,
    pub line: usize,
    pub count: usize,
    pub is_warning: bool,
    pub(super) patterns: Vec<usize>,
    /// Their text, in lower case.
    pub(super) evidence: String,
}

#[derive(Default)]
pub struct Log {
    pub symptoms: Vec<Symptom>,
    /// The first error that fits no pattern, and its line.
    pub unknown_error: Option<(usize, String)>,
    pub cuda_version: Option<Version>,
}

impl Log {
    pub fn read(mut input: impl BufRead) -> io::Result<Log> {
        let (mut log, mut bytes, mut number) = (Log::default(), Vec::new(), 0);
        // CMake wraps and indents its messages, so one of them is joined before it is read.
        let mut block: Option<(usize, String)> = None;
        while input.by_ref().take(MAX_LINE).read_until(b'\n', &mut bytes)? > 0 {
            number += 1;
            let line = without_colours(&String::from_utf8_lossy(&bytes));
            bytes.clear();
            log.cuda_version = toolkit_version(&line).or(log.cuda_version);
            match &mut block {
                Some((_, text)) if line.starts_with(char::is_whitespace) && text.len() < MAX_EVIDENCE => {
                    text.push_str(&line)
                }
                _ => {
                    block.take().into_iter().for_each(|(start, text)| log.add(start, &text));
                    if line.starts_with("CMake ") { block = Some((number, line)) } else { log.add(number, &line) }
                }
            }
        }
        block.into_iter().for_each(|(start, text)| log.add(start, &text));
        Ok(log)
    }

    fn add(&mut self, line: usize, text: &str) {
        let text = text.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
        let normal = normal_form(&text);
        let patterns = PATTERNS.matching(&normal);
        let Some(&first) = patterns.first() else {
            let is_error =
                || ["error:", "error :", "CMake Error", " fatal :", "error LNK"].iter().any(|it| text.contains(it));
            if self.unknown_error.is_none() && is_error() {
                self.unknown_error = Some((line, quote(&text, 0)));
            }
            return;
        };
        let place = self.symptoms.iter().position(|known| known.patterns == patterns).unwrap_or_else(|| {
            let found = PATTERNS.all[first].find(&normal).unwrap_or_default();
            let before = normal[..found.end].to_ascii_lowercase();
            let is_warning = before.contains("warning") && !before.contains("error") && !before.contains("fatal");
            self.symptoms.push(Symptom {
                quote: quote(&text, found.start),
                line,
                count: 0,
                is_warning,
                patterns,
                evidence: String::new(),
            });
            self.symptoms.len() - 1
        });
        let symptom = &mut self.symptoms[place];
        symptom.count += 1;
        if symptom.evidence.len() < MAX_EVIDENCE {
            symptom.evidence.extend([&text.to_ascii_lowercase(), "\n"]);
        }
    }
}

/// The version of the toolkit, if `text` tells it.
pub fn toolkit_version(text: &str) -> Option<Version> {
    let found =
        text.contains("Found CUDA").then(|| text.rsplit_once("version \"").filter(|_| !text.contains("required")));
    let mut announced = ERRORS.toolkit_versions.iter().filter_map(|before| text.split_once(before.as_str()));
    let (_, rest) = announced.next().or(found.flatten())?;
    let mut numbers = rest.split(|it: char| !it.is_ascii_digit()).map(str::parse);
    Some(Version::new(numbers.next()?.ok()?, numbers.next()?.ok()?))
}

/// The text, or of a long one the part from about `start`.
fn quote(text: &str, start: usize) -> String {
    let from = match text.len() > MAX_QUOTE {
        true => text.match_indices(' ').map(|(at, _)| at + 1).take_while(|&at| at <= start).last().unwrap_or(0),
        false => 0,
    };
    let shown: String = text[from..].chars().take(MAX_QUOTE).collect();
    let dots = |is_cut| if is_cut { "..." } else { "" };
    [dots(from > 0), &shown, dots(from + shown.len() < text.len())].concat()
}

fn without_colours(line: &str) -> String {
    let mut parts = line.split("\u{1B}[");
    let first = parts.next().unwrap_or_default();
    let after_code =
        parts.map(|part| part.split_once(|it: char| it.is_ascii_alphabetic()).map_or("", |(_, rest)| rest));
    std::iter::once(first).chain(after_code).collect()
}
