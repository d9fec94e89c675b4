//! Finds declarations by their shape, and the names that function bodies use.

use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use super::lexer::{Lexer, Token, is_word_byte};
use super::preprocessor::Conditionals;
use super::{Mention, Scan, Symbol, SymbolKind, Use};

/// How far back from `<<<` a kernel's template arguments are looked for.
const RECENT_TOKENS: usize = 64;

pub fn scan(text: &[u8]) -> Scan {
    let mut scanner = Scanner {
        lexer: Lexer::new(text),
        conditionals: Conditionals::default(),
        scopes: Vec::new(),
        used: FxHashSet::default(),
        scan: Scan::default(),
    };
    scanner.declarations();
    scanner.scan.macro_words.sort_unstable();
    scanner.scan.macro_words.dedup();
    scanner.scan
}

type Located<'a> = (usize, Token<'a>);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    Namespace,
    UnnamedNamespace,
    Class { is_template: bool },
}

/// What has been seen of the current declaration.
#[derive(Default)]
struct Head<'a> {
    /// The last word outside brackets, and whether `::` stands before it.
    last_word: Option<(usize, &'a [u8], bool)>,
    /// The word before the parameter list.
    function: Option<(usize, &'a [u8], bool)>,
    class: Option<(&'a [u8], Located<'a>)>,
    words: usize,
    is_namespace: bool,
    is_device: bool,
    is_host: bool,
    is_kernel: bool,
    is_local: bool,
    is_extern: bool,
    is_template: bool,
    is_initialised: bool,
    /// A typedef, a friend, an enum or an explicit instantiation.
    declares_nothing: bool,
}

struct Scanner<'a> {
    lexer: Lexer<'a>,
    conditionals: Conditionals<'a>,
    scopes: Vec<Scope>,
    used: FxHashSet<(&'a [u8], bool)>,
    scan: Scan,
}

fn name_of(word: &[u8]) -> SmolStr {
    SmolStr::new(String::from_utf8_lossy(word))
}

impl<'a> Scanner<'a> {
    fn mention(&self, offset: usize, word: &[u8]) -> Mention {
        let live = self.conditionals.liveness();
        Mention {
            name: name_of(word),
            offset: offset as u32,
            certain: live.host == Some(true) && live.device == Some(true),
        }
    }

    /// The next token that may be compiled.
    fn next(&mut self) -> Option<Located<'a>> {
        loop {
            match self.lexer.next()? {
                (offset, Token::Directive(line)) => self.directive(offset, line),
                _ if self.conditionals.liveness().is_dead() => {}
                token => return Some(token),
            }
        }
    }

    fn directive(&mut self, offset: usize, whole: &'a [u8]) {
        let line = whole.trim_ascii_start();
        let (name, rest) = line.split_at(line.iter().take_while(|&&byte| is_word_byte(byte)).count());
        self.conditionals.follow(name, rest);
        if self.conditionals.liveness().is_dead() {
            return;
        }
        let rest = rest.trim_ascii_start();
        match (name, rest) {
            (b"include", [b'<' | b'"', path @ ..]) => {
                let length = path.iter().take_while(|byte| !b">\"\n".contains(byte)).count();
                let include = self.mention(offset + 1 + whole.len() - path.len(), &path[..length]);
                self.scan.includes.push(include);
            }
            (b"include", _) => self.scan.has_computed_include = true,
            (b"define", _) => {
                let words = rest.split(|&byte| !is_word_byte(byte)).filter(|word| !word.is_empty());
                self.scan.macro_words.extend(words.map(name_of));
            }
            (b"pragma", _)
                if rest.starts_with(b"omp") && !self.scan.openmp.as_ref().is_some_and(|first| first.certain) =>
            {
                self.scan.openmp = Some(self.mention(offset, b"#pragma omp"));
            }
            _ => {}
        }
    }

    fn skip_balanced(&mut self, open: u8, close: u8) {
        let mut depth = 1;
        while let Some((_, token)) = self.next() {
            match token {
                Token::Punctuation(byte) if byte == open => depth += 1,
                Token::Punctuation(byte) if byte == close && depth == 1 => return,
                Token::Punctuation(byte) if byte == close => depth -= 1,
                // A `<` that was a comparison never closes.
                Token::Punctuation(b';') if open == b'<' => return,
                _ => {}
            }
        }
    }

    fn declarations(&mut self) {
        let mut head = Head::default();
        let mut previous = Token::Literal;
        while let Some((offset, token)) = self.next() {
            match token {
                Token::Word(word) => self.word(&mut head, (offset, word), previous),
                Token::Punctuation(b'<') if !head.is_initialised && head.function.is_none() && !head.is_operator() => {
                    head.is_template |= previous == Token::Word(b"template");
                    self.skip_balanced(b'<', b'>');
                }
                Token::Punctuation(b'(') => {
                    // Attributes and macros such as `__launch_bounds__(64)` come before the name.
                    let is_name =
                        head.last_word.is_some_and(|(_, word, _)| !word.starts_with(b"__") && word != b"decltype");
                    let replaces_macro =
                        head.function.is_none_or(|(_, word, _)| !word.iter().any(u8::is_ascii_lowercase));
                    if is_name && replaces_macro && !head.is_initialised {
                        head.function = head.last_word;
                    }
                    self.skip_balanced(b'(', b')');
                }
                Token::Punctuation(b'[') => self.skip_balanced(b'[', b']'),
                Token::Punctuation(b'=') if !head.is_operator() => head.is_initialised = true,
                Token::Punctuation(b'{') if head.is_initialised => self.skip_balanced(b'{', b'}'),
                Token::Punctuation(b'{') => self.open_brace(std::mem::take(&mut head)),
                Token::Punctuation(b'}') => {
                    self.scopes.pop();
                    head = Head::default();
                }
                Token::Punctuation(b';') => self.declare(&std::mem::take(&mut head), false),
                _ => {}
            }
            previous = token;
        }
    }

    fn word(&mut self, head: &mut Head<'a>, (offset, word): (usize, &'a [u8]), previous: Token<'a>) {
        if let Token::Word(keyword @ (b"class" | b"struct" | b"union")) = previous {
            head.class = Some((keyword, (offset, Token::Word(word))));
        }
        head.declares_nothing |= previous == Token::Word(b"template") && !head.is_template;
        match word {
            b"__device__" | b"__constant__" | b"__managed__" => head.is_device = true,
            b"__host__" => head.is_host = true,
            b"__global__" => head.is_kernel = true,
            b"static" | b"inline" | b"__inline__" | b"__forceinline__" | b"constexpr" => head.is_local = true,
            b"extern" => head.is_extern = true,
            b"namespace" => head.is_namespace = true,
            b"typedef" | b"using" | b"friend" | b"enum" | b"__shared__" | b"virtual" => head.declares_nothing = true,
            _ if head.is_initialised || head.is_operator() => {}
            _ => {
                head.words += 1;
                head.last_word = Some((offset, word, previous == Token::Punctuation(b':')));
            }
        }
    }

    fn open_brace(&mut self, head: Head<'a>) {
        if head.is_namespace || (head.is_extern && head.words == 0) {
            self.scopes.push(if head.is_namespace && head.words == 0 {
                Scope::UnnamedNamespace
            } else {
                Scope::Namespace
            });
            return;
        }
        self.declare(&head, true);
        match head.function {
            None if head.class.is_some() && !head.declares_nothing => {
                self.scopes.push(Scope::Class { is_template: head.is_template })
            }
            None => self.skip_balanced(b'{', b'}'),
            Some(_) => self.body(&head),
        }
    }

    fn in_template(&self, head: &Head) -> bool {
        head.is_template || self.scopes.contains(&Scope::Class { is_template: true })
    }

    fn declare(&mut self, head: &Head<'a>, has_body: bool) {
        let in_class = matches!(self.scopes.last(), Some(Scope::Class { .. }));
        let (kind, name, is_definition) = match (head.function, head.class) {
            _ if head.declares_nothing && !(has_body && head.function.is_some()) => return,
            (Some(name), _) if head.is_kernel => (SymbolKind::Kernel, name, has_body),
            (Some(name), _) if head.is_device => (SymbolKind::DeviceFunction, name, has_body || head.is_initialised),
            (Some(name), _) => (SymbolKind::HostFunction, name, has_body || head.is_initialised),
            (None, _) if head.is_device => match head.last_word {
                Some(name) => (SymbolKind::DeviceVariable, name, !head.is_extern || head.is_initialised),
                None => return,
            },
            (None, Some((keyword, (offset, Token::Word(name)))))
                if !in_class && (has_body || head.last_word.is_some_and(|last| last.0 == offset)) =>
            {
                let mention = self.mention(offset, name);
                if keyword == b"class" { &mut self.scan.classes } else { &mut self.scan.structs }.push(mention);
                return;
            }
            _ => return,
        };
        let (offset, word, is_qualified) = name;
        self.scan.symbols.push(Symbol {
            at: self.mention(offset, word),
            kind,
            is_definition,
            is_local: head.is_local || (in_class && has_body) || self.scopes.contains(&Scope::UnnamedNamespace),
            is_template: self.in_template(head),
            is_member: in_class || is_qualified,
        });
    }

    fn body(&mut self, head: &Head<'a>) {
        let in_device_code = head.is_device || head.is_kernel;
        // The compiler drops a template or an inline function that nothing uses, and with it all that it names.
        let is_emitted = !self.in_template(head)
            && (head.is_kernel || !head.is_local)
            && !matches!(self.scopes.last(), Some(Scope::Class { .. }));
        let mut recent: Vec<Located<'a>> = Vec::with_capacity(2 * RECENT_TOKENS);
        let mut depth = 1;
        while let Some(located) = self.next() {
            let live = self.conditionals.liveness();
            let is_sure = if in_device_code { live.device } else { live.host } == Some(true);
            let back = |steps: usize| recent.len().checked_sub(steps).map(|index| recent[index].1);
            match located.1 {
                Token::Punctuation(b'{') => depth += 1,
                Token::Punctuation(b'}') if depth == 1 => return,
                Token::Punctuation(b'}') => depth -= 1,
                Token::Punctuation(b'<') if back(1) == Some(located.1) && back(2) == Some(located.1) => {
                    let launch = self.launched_kernel(&recent[..recent.len() - 2]);
                    if let Some(kernel) = launch.filter(|_| in_device_code && live.device != Some(false)) {
                        // A template that serves both sides may only ever be made for the host.
                        let certain = is_sure && !(head.is_host && self.in_template(head));
                        self.scan.device_launches.push(Mention { certain, ..kernel });
                    }
                }
                Token::Word(word) if is_emitted && is_sure && self.used.insert((word, in_device_code)) => {
                    let at = Mention { name: name_of(word), offset: located.0 as u32, certain: true };
                    self.scan.uses.push(Use { at, in_device_code });
                }
                _ => {}
            }
            if recent.len() == 2 * RECENT_TOKENS {
                recent.drain(..RECENT_TOKENS);
            }
            recent.push(located);
        }
    }

    /// The kernel named at the end of `before`, which `<<<` follows.
    fn launched_kernel(&mut self, before: &[Located<'a>]) -> Option<Mention> {
        let mut depth = 0;
        for &(offset, token) in before.iter().rev() {
            match token {
                Token::Punctuation(b'>') => depth += 1,
                Token::Punctuation(b'<') => depth -= 1,
                Token::Word(word) if depth > 0 => self.scan.kernel_type_arguments.push(name_of(word)),
                Token::Word(word) => return (word != b"operator").then(|| self.mention(offset, word)),
                _ => {}
            }
        }
        None
    }
}

impl Head<'_> {
    fn is_operator(&self) -> bool {
        self.function.is_none() && self.last_word.is_some_and(|(_, word, _)| word == b"operator")
    }
}
