//! Words, punctuation and preprocessor lines of C++, without comments and literals.

use memchr::{memchr, memchr_iter, memchr3, memmem};
use smol_str::SmolStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Word(&'a [u8]),
    Punctuation(u8),
    /// A number, string or character.
    Literal,
    /// What follows `#`, up to the end of the continued line.
    Directive(&'a [u8]),
}

pub struct Lexer<'a> {
    text: &'a [u8],
    at: usize,
}

static WORD_BYTES: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 128 {
        table[byte] = (byte as u8).is_ascii_alphanumeric() || byte as u8 == b'_';
        byte += 1;
    }
    table
};

pub fn is_word_byte(byte: u8) -> bool {
    WORD_BYTES[byte as usize]
}

/// A directive's name, and what follows it.
pub fn split_directive(line: &[u8]) -> (&[u8], &[u8]) {
    let line = line.trim_ascii_start();
    let (name, rest) = line.split_at(line.iter().take_while(|&&byte| is_word_byte(byte)).count());
    (name, rest.trim_ascii_start())
}

pub fn name_of(word: &[u8]) -> SmolStr {
    SmolStr::new(String::from_utf8_lossy(word))
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a [u8]) -> Lexer<'a> {
        Lexer { text, at: 0 }
    }

    pub fn starting_at(text: &'a [u8], at: usize) -> Lexer<'a> {
        Lexer { text, at }
    }

    pub fn offset(&self) -> usize {
        self.at
    }

    /// Whether `word` stands shortly before, in the same statement and line.
    pub fn line_so_far_has(&self, word: &str) -> bool {
        let near = &self.text[self.at.saturating_sub(32)..self.at];
        let line = near.rsplit(|byte| b";\n".contains(byte)).next().unwrap_or(near);
        line.windows(word.len()).any(|window| window == word.as_bytes())
    }

    /// Goes past the `}` of the block that has just been opened.
    pub fn skip_block(&mut self) {
        let mut depth = 1;
        while depth > 0
            && let Some(gap) = self.rest().iter().position(|byte| matches!(byte, b'{' | b'}' | b'/' | b'"' | b'\''))
        {
            self.at += gap;
            match self.next() {
                Some((_, Token::Punctuation(b'{'))) => depth += 1,
                Some((_, Token::Punctuation(b'}'))) => depth -= 1,
                _ => {}
            }
        }
    }

    fn rest(&self) -> &'a [u8] {
        &self.text[self.at.min(self.text.len())..]
    }

    fn skip_past(&mut self, end: &[u8]) {
        self.at += memmem::find(self.rest(), end).map_or(self.rest().len(), |at| at + end.len());
    }

    /// Slashes are rare in a comment, and quicker to search for than both letters of its end.
    fn skip_comment(&mut self) {
        let rest = self.rest();
        self.at += memchr_iter(b'/', rest).find(|&at| rest[..at].ends_with(b"*")).map_or(rest.len(), |at| at + 1);
    }

    fn skip_continued_line(&mut self) {
        while let Some(end) = memchr(b'\n', self.rest()) {
            let is_continued = self.rest()[..end].trim_ascii_end().ends_with(b"\\");
            self.at += end + 1;
            if !is_continued {
                return;
            }
        }
        self.at = self.text.len();
    }

    /// An unclosed literal ends with its line, as an apostrophe in `#if 0` text must.
    fn skip_quoted(&mut self, quote: u8) {
        while let Some(&byte) = self.text.get(self.at) {
            self.at += if byte == b'\\' { 2 } else { 1 };
            if byte == quote || byte == b'\n' {
                return;
            }
        }
    }

    fn skip_raw_string(&mut self) {
        let fence: Vec<u8> = self.rest().iter().skip(1).take(16).take_while(|&&byte| byte != b'(').copied().collect();
        self.skip_past(&[b")", fence.as_slice(), b"\""].concat());
    }

    fn directive(&mut self) -> Token<'a> {
        let start = self.at;
        self.skip_continued_line();
        let line = &self.text[start..self.at];
        // A comment may open on the line and close below it.
        if let Some(open) = memchr::memrchr(b'*', line).filter(|&star| star > 0 && line[star - 1] == b'/')
            && line.get(open + 1) != Some(&b'/')
            && memmem::find(&line[..open], b"//").is_none()
            && memchr(b'"', &line[open..]).is_none()
        {
            self.skip_comment();
        }
        Token::Directive(line)
    }

    /// Jumps from one comment or string to the next, which is several times faster than reading every token.
    pub fn next_directive(&mut self) -> Option<(usize, &'a [u8])> {
        loop {
            self.at += memchr3(b'#', b'/', b'"', self.rest())?;
            let before = self.at.checked_sub(1).map(|at| self.text[at]);
            match (before, self.rest()) {
                (Some(b'\''), [_, b'\'', ..]) => self.at += 2,
                (Some(b'R'), [b'"', ..]) => self.skip_raw_string(),
                _ => {
                    if let (offset, Token::Directive(line)) = self.next()? {
                        return Some((offset, line));
                    }
                }
            }
        }
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = (usize, Token<'a>);

    fn next(&mut self) -> Option<(usize, Token<'a>)> {
        loop {
            let start = self.at;
            let byte = *self.text.get(start)?;
            self.at += 1;
            let token = match byte {
                0..=b' ' | b'\\' | 0x80.. => continue,
                b'/' if self.rest().starts_with(b"/") => {
                    self.skip_continued_line();
                    continue;
                }
                b'/' if self.rest().starts_with(b"*") => {
                    self.at += 1;
                    self.skip_comment();
                    continue;
                }
                b'#' => self.directive(),
                b'"' | b'\'' => {
                    self.skip_quoted(byte);
                    Token::Literal
                }
                b'0'..=b'9' => {
                    self.at += self
                        .rest()
                        .iter()
                        .take_while(|&&byte| is_word_byte(byte) || matches!(byte, b'.' | b'\''))
                        .count();
                    Token::Literal
                }
                _ if is_word_byte(byte) => {
                    self.at += self.rest().iter().take_while(|&&byte| is_word_byte(byte)).count();
                    let word = &self.text[start..self.at];
                    if self.rest().starts_with(b"\"") && matches!(word, b"R" | b"LR" | b"u8R" | b"uR" | b"UR") {
                        self.skip_raw_string();
                        Token::Literal
                    } else {
                        Token::Word(word)
                    }
                }
                _ => Token::Punctuation(byte),
            };
            return Some((start, token));
        }
    }
}
