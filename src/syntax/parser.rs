//! Runs the pest grammar, and checks what a grammar cannot: that blocks nest.

use pest::Parser;
use smol_str::StrExt;

use super::{Argument, Command, FileId, MAX_NESTING, Quoting, Script, Span};

#[derive(pest_derive::Parser)]
#[grammar = "grammar/cmake.pest"]
struct Grammar;

#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub span: Span,
    pub message: String,
    /// CMake would accept the file, but it is past one of our limits.
    pub is_limit: bool,
}

impl SyntaxError {
    fn new(span: Span, message: impl Into<String>) -> SyntaxError {
        SyntaxError { span, message: message.into(), is_limit: false }
    }

    fn too_deep(span: Span, what: &str) -> SyntaxError {
        SyntaxError { span, message: format!("{what} nest more than {MAX_NESTING} deep"), is_limit: true }
    }
}

pub fn parse(file: FileId, text: &str) -> Result<Script, SyntaxError> {
    let pairs = Grammar::parse(Rule::file, text)
        .map_err(|error| SyntaxError::new(Span::new(file, 0..0), error.variant.message()))?;
    let has_nul = memchr::memchr(0, text.as_bytes()).is_some();
    let mut commands = Vec::new();
    let mut arguments = Vec::new();
    let mut name = Span::NOWHERE;
    let mut depth = 0;
    for pair in pairs {
        let span = Span::new(file, pair.as_span().start()..pair.as_span().end());
        let (quoting, content) = match pair.as_rule() {
            Rule::name => {
                name = span;
                continue;
            }
            Rule::end => {
                commands.push(Command {
                    name: text[name.range()].to_ascii_lowercase_smolstr(),
                    span: name.to(span),
                    arguments: arguments.as_slice().into(),
                    parent: None,
                    body_end: None,
                });
                arguments.clear();
                continue;
            }
            Rule::rest if span.range().start < text.len() => {
                return Err(explain_failure(file, text, span.range().start));
            }
            Rule::open if depth == MAX_NESTING => return Err(SyntaxError::too_deep(span, "parentheses")),
            rule @ (Rule::open | Rule::close) => {
                depth = if rule == Rule::open { depth + 1 } else { depth - 1 };
                (Quoting::Unquoted, span)
            }
            Rule::unquoted => (Quoting::Unquoted, span),
            Rule::quoted => (Quoting::Quoted, span.slice(1..span.range().len() - 1)),
            Rule::bracket => (Quoting::Bracket, span.slice(bracket_content(pair.as_str()))),
            _ => continue,
        };
        if has_nul && pair.as_str().contains('\0') {
            return Err(SyntaxError::new(span, "an argument holds a NUL byte"));
        }
        arguments.push(Argument { span, content, quoting });
    }
    link_blocks(&mut commands)?;
    Ok(Script { commands })
}

/// A line break directly after the opening bracket is not part of the argument.
fn bracket_content(text: &str) -> std::ops::Range<usize> {
    let fence = text[1..].find('[').map_or(0, |equals| equals + 2);
    let line_break =
        ["\n", "\r\n"].iter().find(|ending| text[fence..].starts_with(**ending)).map_or(0, |ending| ending.len());
    fence + line_break..text.len() - fence
}

fn link_blocks(commands: &mut [Command]) -> Result<(), SyntaxError> {
    let mut open: Vec<usize> = Vec::new();
    for index in 0..commands.len() {
        let (name, span) = (commands[index].name.clone(), commands[index].name_span());
        let continues: &[&str] = match name.as_str() {
            "elseif" | "else" => &["if", "elseif"],
            "endif" => &["if", "elseif", "else"],
            "endforeach" | "endwhile" | "endfunction" | "endmacro" | "endblock" => &[&name[3..]],
            _ => &[],
        };
        if let Some(opener) = continues.first() {
            match open.pop() {
                Some(clause) if continues.contains(&commands[clause].name.as_str()) => {
                    commands[clause].body_end = Some(index as u32);
                }
                Some(clause) => {
                    return Err(SyntaxError::new(
                        span,
                        format!("`{name}()` cannot follow the open `{}()`", commands[clause].name),
                    ));
                }
                None => return Err(SyntaxError::new(span, format!("`{name}()` has no `{opener}()`"))),
            }
        }
        commands[index].parent = open.last().map(|&clause| clause as u32);
        if matches!(name.as_str(), "if" | "elseif" | "else" | "foreach" | "while" | "function" | "macro" | "block") {
            if open.len() == MAX_NESTING {
                return Err(SyntaxError::too_deep(span, "blocks"));
            }
            open.push(index);
        }
    }
    match open.last().map(|&clause| &commands[clause]) {
        Some(clause) => {
            Err(SyntaxError::new(clause.name_span(), format!("this `{}()` block is never closed", clause.name)))
        }
        None => Ok(()),
    }
}

/// Names the cause of a statement that does not parse, with the ways that editors spoil files first.
fn explain_failure(file: FileId, text: &str, start: usize) -> SyntaxError {
    let statement = &text[start..];
    let reached = Grammar::parse(Rule::partial_command, statement).ok().and_then(|mut pairs| pairs.next_back());
    let (parsed, rest) = statement.split_at(reached.map_or(0, |rest| rest.as_span().start()));
    let at = |offset: usize| Span::new(file, offset..offset + text[offset..].chars().next().map_or(0, char::len_utf8));
    let (head, stop) = (at(start), at(start + parsed.len()));
    let in_arguments = parsed.contains('(');
    let (span, message) = match rest.chars().next() {
        _ if text.bytes().take(4).any(|byte| byte == 0) => {
            (head, "the file is UTF-16 or UTF-32; save it as UTF-8".into())
        }
        _ if text.contains('\r') && !text.contains('\n') => {
            (stop, "lines end in a lone CR; save the file with LF or CRLF".into())
        }
        _ if ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| statement.starts_with(marker)) => {
            (head, "a merge conflict marker is left in the file".into())
        }
        Some('\u{A0}') => (stop, "a no-break space is not a blank to CMake".into()),
        Some('\u{FEFF}') => (stop, "a byte order mark may stand only at the start of the file".into()),
        Some('#') => (stop, "this bracket comment is never closed, or code follows it directly".into()),
        None if in_arguments => (head, "this command has no closing `)`".into()),
        Some(')') if in_arguments => (stop, "only a comment may follow a command on its line".into()),
        Some('"') if in_arguments => {
            (stop, "this quoted argument is never closed, or a bracket argument touches it".into())
        }
        Some('\\') if in_arguments => (stop, "a backslash cannot continue a line outside quotes".into()),
        Some(_) if in_arguments => {
            (stop, "a bracket argument here is never closed, or touches another argument".into())
        }
        Some(found) if parsed.is_empty() => (stop, format!("expected a command, found `{}`", found.escape_debug())),
        _ => (stop, format!("expected `(` after `{}`", parsed.trim_end())),
    };
    SyntaxError::new(span, message)
}
