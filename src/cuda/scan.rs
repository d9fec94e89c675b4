//! Finds declarations by their shape, and the names that function bodies use.

use rustc_hash::FxHashSet;

use super::lexer::{Lexer, Token, name_of, split_directive};
use super::preprocessor::{Conditionals, Liveness};
use super::{Mention, Scan, Symbol, SymbolKind, Type, Use, words};

/// How far back from `<<<` a kernel's template arguments are looked for.
const RECENT_TOKENS: usize = 64;

pub fn scan(text: &[u8]) -> Scan {
    let mut scanner = Scanner {
        text,
        lexer: Lexer::new(text),
        conditionals: Conditionals::default(),
        scopes: Vec::new(),
        used: FxHashSet::default(),
        scan: Scan::default(),
    };
    scanner.declarations();
    for names in [&mut scanner.scan.macro_words, &mut scanner.scan.kernel_type_arguments] {
        names.sort_unstable();
        names.dedup();
    }
    scanner.scan
}

type Located<'a> = (usize, Token<'a>);

/// A namespace, a class or an `extern "C"` block, with what it inherits from those around it.
#[derive(Clone, Copy, Default)]
struct Scope<'a> {
    name: &'a [u8],
    is_class: bool,
    is_template: bool,
    is_unnamed: bool,
}

#[derive(Clone, Copy)]
struct Name<'a> {
    offset: usize,
    word: &'a [u8],
    /// What stands before its `::`.
    qualifier: Option<&'a [u8]>,
}

/// What has been seen of the current declaration.
#[derive(Default)]
struct Head<'a> {
    /// The last word outside brackets.
    last_word: Option<Name<'a>>,
    /// The word before the parameter list.
    function: Option<Name<'a>>,
    /// `class`, `struct` or `union`, and the word after it.
    class: Option<(&'a [u8], Name<'a>)>,
    is_namespace: bool,
    is_device: bool,
    is_host: bool,
    is_kernel: bool,
    is_local: bool,
    is_extern: bool,
    is_template: bool,
    is_initialised: bool,
    /// A macro decides where it runs.
    is_doubtful: bool,
    /// A typedef, a friend, an enum or an explicit instantiation.
    declares_nothing: bool,
}

struct Scanner<'a> {
    text: &'a [u8],
    lexer: Lexer<'a>,
    conditionals: Conditionals<'a>,
    scopes: Vec<Scope<'a>>,
    /// The uses so far in the current body: the word, and how and where it is used.
    used: FxHashSet<(&'a [u8], [bool; 4])>,
    scan: Scan,
}

impl<'a> Scanner<'a> {
    fn mention(&self, offset: usize, word: &[u8]) -> Mention {
        Mention { name: name_of(word), offset: offset as u32, certain: self.conditionals.liveness().is_certain() }
    }

    fn scope(&self) -> Scope<'a> {
        self.scopes.last().copied().unwrap_or_default()
    }

    /// The next token that may be compiled.
    fn next(&mut self) -> Option<Located<'a>> {
        loop {
            let (offset, token) = self.lexer.next()?;
            match token {
                Token::Directive(line) => self.directive(line),
                _ if self.conditionals.liveness().is_dead() => {}
                _ => {
                    let is = |byte| isize::from(token == Token::Punctuation(byte));
                    self.conditionals.braces += is(b'{') - is(b'}');
                    return Some((offset, token));
                }
            }
        }
    }

    fn directive(&mut self, line: &'a [u8]) {
        let (name, rest) = split_directive(line);
        self.conditionals.follow(name, rest);
        if name == b"define" && !self.conditionals.liveness().is_dead() {
            self.scan.macro_words.extend(words(rest).map(name_of));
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
                Token::Word(word) => self.word(&mut head, offset, word, previous),
                Token::Punctuation(b'<') if !head.is_initialised && !head.has_parameters() && !head.is_operator() => {
                    head.is_template |= previous == Token::Word(b"template");
                    self.skip_balanced(b'<', b'>');
                }
                Token::Punctuation(b'(') => {
                    // Attributes and macros such as `__launch_bounds__(64)` come before the name.
                    let is_name =
                        |name: Name| !name.word.starts_with(b"__") && !matches!(name.word, b"decltype" | b"alignas");
                    if head.last_word.is_some_and(is_name) && !head.has_parameters() && !head.is_initialised {
                        head.function = head.last_word;
                    }
                    self.skip_balanced(b'(', b')');
                    if matches!(previous, Token::Word(name) if !name.iter().any(u8::is_ascii_lowercase)) {
                        let arguments = self.text.get(offset..self.lexer.offset()).unwrap_or_default();
                        self.scan.macro_words.extend(words(arguments).map(name_of));
                    }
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

    fn word(&mut self, head: &mut Head<'a>, offset: usize, word: &'a [u8], previous: Token<'a>) {
        let is_qualified = self.text[..offset].trim_ascii_end().ends_with(b"::");
        let name = Name { offset, word, qualifier: head.last_word.filter(|_| is_qualified).map(|last| last.word) };
        if let Token::Word(keyword @ (b"class" | b"struct" | b"union")) = previous {
            head.class = Some((keyword, name));
        }
        head.declares_nothing |= previous == Token::Word(b"template") && !head.is_template;
        match word {
            b"__device__" | b"__constant__" | b"__managed__" | b"__global__" => {
                *if word == b"__global__" { &mut head.is_kernel } else { &mut head.is_device } = true;
                head.is_doubtful |= self.conditionals.liveness().device.is_none();
            }
            b"__host__" => head.is_host = true,
            b"static" | b"inline" | b"__inline__" | b"__forceinline__" | b"constexpr" => head.is_local = true,
            b"extern" => head.is_extern = true,
            // A macro without a semicolon may stand before it.
            b"namespace" if previous != Token::Word(b"using") => *head = Head { is_namespace: true, ..Head::default() },
            b"typedef" | b"using" | b"friend" | b"enum" | b"__shared__" => head.declares_nothing = true,
            _ if head.is_initialised || head.is_operator() => {}
            _ => head.last_word = Some(name),
        }
    }

    fn open_brace(&mut self, head: Head<'a>) {
        let outer = self.scope();
        match (head.last_word, head.function, head.class) {
            (Some(name), ..) if head.is_namespace => self.scopes.push(Scope { name: name.word, ..outer }),
            (None, ..) if head.is_namespace => self.scopes.push(Scope { is_unnamed: true, ..outer }),
            (None, ..) if head.is_extern => self.scopes.push(outer),
            (_, Some(_), _) => self.declare(&head, true),
            (_, None, Some((_, name))) if !head.declares_nothing => {
                self.declare(&head, true);
                let is_template = outer.is_template || head.is_template;
                self.scopes.push(Scope { name: name.word, is_class: true, is_template, ..outer });
            }
            _ => {
                self.declare(&head, true);
                self.skip_balanced(b'{', b'}');
            }
        }
    }

    fn declare(&mut self, head: &Head<'a>, has_body: bool) {
        let scope = self.scope();
        let is_defined = has_body || head.is_initialised;
        let (kind, name, is_definition) = match (head.function, head.class, head.last_word) {
            _ if head.declares_nothing && !(has_body && head.function.is_some()) => return,
            (Some(name), ..) if head.is_kernel => (SymbolKind::Kernel, name, has_body),
            (Some(name), ..) if head.is_device && head.is_host => (SymbolKind::SharedFunction, name, is_defined),
            (Some(name), ..) if head.is_device => (SymbolKind::DeviceFunction, name, is_defined),
            (Some(name), ..) => (SymbolKind::HostFunction, name, is_defined),
            (None, _, Some(name)) if head.is_device => {
                (SymbolKind::DeviceVariable, name, !head.is_extern || is_defined)
            }
            (None, Some((keyword, name)), Some(last))
                if keyword != b"union" && !scope.is_class && (has_body || last.offset == name.offset) =>
            {
                let (at, is_class) = (self.mention(name.offset, name.word), keyword == b"class");
                return self.scan.types.push(Type {
                    at,
                    scope: name_of(scope.name),
                    is_class,
                    is_definition: has_body,
                });
            }
            _ => return,
        };
        let mut symbol = Symbol {
            at: self.mention(name.offset, name.word),
            scope: name_of(name.qualifier.unwrap_or(scope.name)),
            kind,
            is_definition,
            is_local: head.is_local || (scope.is_class && is_defined) || scope.is_unnamed,
            is_template: head.is_template || scope.is_template,
            is_member: scope.is_class,
            body: 0..0,
            uses: Vec::new(),
            device_launches: Vec::new(),
        };
        if has_body && head.function.is_some() && (self.body(&mut symbol).is_none() || head.is_doubtful) {
            (symbol.uses, symbol.device_launches) = Default::default();
        }
        self.scan.symbols.push(symbol);
    }

    /// `None` if macros have hidden where the body ends.
    fn body(&mut self, function: &mut Symbol) -> Option<()> {
        let mut recent: Vec<Located<'a>> = Vec::with_capacity(2 * RECENT_TOKENS);
        let outside = self.conditionals.braces - 1;
        let start = self.lexer.offset() as u32;
        self.used.clear();
        loop {
            let (offset, token) = self.next()?;
            let live = self.conditionals.liveness();
            let back = |steps: usize| recent.len().checked_sub(steps).map(|index| recent[index].1);
            match token {
                Token::Punctuation(b'}') if self.conditionals.braces == outside => {
                    function.body = start..offset as u32;
                    return Some(());
                }
                Token::Word(b"__global__") => return None,
                Token::Punctuation(b'<') if back(1) == Some(token) && back(2) == Some(token) => {
                    let launch = self.launched_kernel(&recent[..recent.len() - 2]);
                    let on_device = function.kind != SymbolKind::HostFunction && live.device != Some(false);
                    let launch = launch.filter(|_| on_device);
                    function.device_launches.extend(launch.map(|it| Mention { certain: live.device.is_some(), ..it }));
                }
                Token::Word(word) => function.uses.extend(self.first_use(offset, word, live)),
                _ => {}
            }
            if recent.len() == 2 * RECENT_TOKENS {
                recent.drain(..RECENT_TOKENS);
            }
            recent.push((offset, token));
        }
    }

    fn first_use(&mut self, offset: usize, word: &'a [u8], live: Liveness) -> Option<Use> {
        let (before, after) =
            (self.text[..offset].trim_ascii_end(), self.text[offset + word.len()..].trim_ascii_start());
        let is_call = matches!(after, [b'(', ..] | [b'<', b'<', b'<', ..] | [b'<', b'<', b' ', b'<', ..])
            || matches!(after, [b'<', next, ..] if !b"<= ".contains(next));
        let is_of_object = before.ends_with(b".") || before.ends_with(b"->");
        let (on_host, on_device) = (live.host == Some(true), live.device == Some(true));
        let is_new = (on_host || on_device) && self.used.insert((word, [is_call, is_of_object, on_host, on_device]));
        is_new.then(|| Use { at: self.mention(offset, word), is_call, is_of_object, on_host, on_device })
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
        self.function.is_none() && self.last_word.is_some_and(|name| name.word == b"operator")
    }

    /// A name in capitals may be a macro, with the real declaration still to come.
    fn has_parameters(&self) -> bool {
        self.function.is_some_and(|name| name.word.iter().any(u8::is_ascii_lowercase))
    }
}
