//! Reads a file's directives, and of its code only the few places that a search for a keyword finds.

use memchr::memmem;
use smol_str::SmolStr;

use super::lexer::{Lexer, Token, is_word_byte, name_of, split_directive};
use super::preprocessor::Conditionals;
use super::{Mention, Outline, TypeKeyword, find_word};

const DEVICE_WORDS: [&[u8]; 4] = [b"__global__", b"__device__", b"__constant__", b"__managed__"];

pub fn outline(text: &[u8]) -> Outline {
    let mut outline = Outline::default();
    read_directives(text, &mut outline);
    read_device_code(text, &mut outline);
    for (keyword, is_class) in [("class", true), ("struct", false)] {
        let named = find_word(text, keyword).filter_map(|at| type_keyword(&text[at + keyword.len()..], is_class));
        outline.type_keywords.extend(named);
    }
    outline
}

fn read_directives(text: &[u8], outline: &mut Outline) {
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
            (b"pragma", [b'o', b'm', b'p', ..]) => outline.openmp.push(mention(rest, rest.trim_ascii_end().len())),
            _ => {}
        }
    }
}

/// Goes from each word such as `__device__` to the end of its declaration, and through its body if a launch may be there.
fn read_device_code(text: &[u8], outline: &mut Outline) {
    let is_launch = |&at: &usize| text[at + 2..].trim_ascii_start().starts_with(b"<");
    let launches: Vec<usize> = memmem::find_iter(text, "<<").filter(is_launch).collect();
    outline.may_launch_template = launches.iter().any(|&at| text[..at].trim_ascii_end().ends_with(b">"));
    let (mut head_end, mut body_end) = (0, 0);
    for at in memmem::find_iter(text, "__") {
        if at < head_end || !DEVICE_WORDS.iter().any(|word| text[at..].starts_with(word)) {
            continue;
        }
        let mut lexer = Lexer::starting_at(text, at);
        let (names, end) = read_head(&mut lexer);
        head_end = lexer.offset();
        if end == b';' {
            outline.device_declarations.extend(names.iter().cloned());
        }
        // A variable's definition looks like its declaration.
        outline.device_names.extend(names);
        let next_launch = launches.get(launches.partition_point(|&launch| launch < at));
        if let Some(&launch) = next_launch.filter(|_| end == b'{' && at >= body_end && !outline.may_launch_on_device) {
            lexer.skip_block();
            body_end = lexer.offset();
            outline.may_launch_on_device = launch < body_end;
        }
    }
}

/// The words that may be the declared name, and the `{` or `;` that ends the declaration.
/// A variable that is not `extern` ends with `=`.
fn read_head(lexer: &mut Lexer) -> (Vec<SmolStr>, u8) {
    let (mut names, mut previous, mut depth) = (Vec::new(), Token::Literal, 0_usize);
    let (mut is_extern, mut is_function) = (lexer.line_so_far_has("extern"), false);
    for (_, token) in lexer {
        if let (Token::Word(word), Token::Punctuation(b'(' | b'[' | b';' | b'=' | b'{'), 0) = (previous, token, depth)
            && !word.starts_with(b"__")
            && word != b"const"
        {
            names.push(name_of(word));
            is_function |= token == Token::Punctuation(b'(');
        }
        match token {
            Token::Word(b"extern") => is_extern = true,
            Token::Punctuation(b'(') => depth += 1,
            Token::Punctuation(b')') => depth = depth.saturating_sub(1),
            Token::Punctuation(b';') if !is_extern && !is_function => break,
            Token::Punctuation(end @ (b'{' | b';')) if depth == 0 || end == b';' => return (names, end),
            _ => {}
        }
        previous = token;
    }
    (names, b'=')
}

fn type_keyword(after_keyword: &[u8], is_class: bool) -> Option<TypeKeyword> {
    let rest = after_keyword.trim_ascii_start();
    let (name, rest) = rest.split_at(rest.iter().take_while(|&&byte| is_word_byte(byte)).count());
    let next = rest.trim_ascii_start().first().filter(|next| !name.is_empty() && b";:{<f/".contains(next))?;
    Some(TypeKeyword { name: name_of(name), is_class, is_forward: *next == b';' })
}
