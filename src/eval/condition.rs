//! The conditions of `if()` and `while()`.

use std::cmp::Ordering;

use smol_str::{StrExt, format_smolstr};

use super::expand::{Arg, Settle, unsettled};
use super::policies::QUOTED_IS_TEXT;
use super::provided::Reader;
use super::scope::Binding;
use super::{BINARY_ROOT, Evaluator};
use crate::files::{EntryKind, paths};
use crate::model::{Cond, Forms, ReadKind, Unknown, Value, Word, is_false_constant, is_true_constant};
use crate::syntax::{Argument, Version};

/// A list with more pieces than this is true whenever it is not empty.
const LONG_LIST: usize = 8;
/// One whose conditions have more nodes than this is taken for an unknown.
const MAX_OPERAND_NODES: usize = 64;

#[derive(Clone, Copy)]
enum Token<'a> {
    Operand(&'a Arg),
    Truth(Cond),
}

impl Token<'_> {
    fn keyword(&self) -> &str {
        match self {
            Token::Operand(arg) if !arg.is_quoted => arg.word(),
            _ => "",
        }
    }
}

/// How two operands are put in order.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scale {
    Number,
    Text,
    Version,
}

/// The scale of a comparison, and whether it holds for less, equal and greater.
fn comparison(keyword: &str) -> Option<(Scale, [bool; 3])> {
    let (scale, relation) = match (keyword.strip_prefix("STR"), keyword.strip_prefix("VERSION_")) {
        (Some(relation), _) => (Scale::Text, relation),
        (_, Some(relation)) => (Scale::Version, relation),
        _ if keyword == "PATH_EQUAL" => (Scale::Text, "EQUAL"),
        _ => (Scale::Number, keyword),
    };
    let outcomes = match relation {
        "LESS" => [true, false, false],
        "LESS_EQUAL" => [true, true, false],
        "EQUAL" => [false, true, false],
        "GREATER_EQUAL" => [false, true, true],
        "GREATER" => [false, false, true],
        _ => return None,
    };
    Some((scale, outcomes))
}

fn is_long_list(value: &Value) -> bool {
    value.pieces.len() > LONG_LIST && value.pieces.iter().any(|piece| piece.starts_item || piece.text.contains(' '))
}

fn leading_number(text: &str) -> Option<f64> {
    let text = text.trim_start();
    let length = text.bytes().take_while(|byte| b"0123456789+-.eE".contains(byte)).take(64).count();
    (1..=length).rev().find_map(|end| text[..end].parse().ok())
}

/// The truth of a word that is no variable's name.
fn constant(text: &str) -> Option<bool> {
    if is_true_constant(text) {
        return Some(true);
    }
    let number = || text.parse::<f64>().ok().filter(|_| !text.starts_with(char::is_alphabetic));
    if is_false_constant(text) { Some(false) } else { number().map(|number| number != 0.0) }
}

impl Evaluator<'_, '_> {
    pub(super) fn test(&mut self, arguments: &[Argument]) -> Cond {
        let args = self.arguments(arguments);
        self.test_args(args)
    }

    pub(super) fn test_args(&mut self, mut args: Vec<Arg>) -> Cond {
        for arg in &mut args {
            self.blur_if_intricate(&mut arg.value);
        }
        let all = Settle::Presence(usize::MAX);
        if unsettled(&args, all).is_none() {
            return self.reduce(&args);
        }
        let Some(cases) = self.cases(args, all) else { return self.logic.unknown() };
        let mut truth = Cond::FALSE;
        for (case, args) in cases {
            self.under(case, |this| truth = this.logic.or(truth, this.logic.and(case, this.reduce(&args))));
        }
        self.logic.bounded(truth)
    }

    /// The outcome of a test on such a value would be blurred anyway, after much work.
    fn blur_if_intricate(&self, value: &mut Value) {
        if is_long_list(value) && !self.logic.is_within(value.pieces.iter().map(|piece| piece.cond), MAX_OPERAND_NODES)
        {
            *value = Value::unknown("...", value.origin(), Unknown::Other);
        }
    }

    fn reduce(&mut self, args: &[Arg]) -> Cond {
        if let [only] = args {
            return self.truth(Token::Operand(only));
        }
        let mut groups: Vec<Vec<Token>> = Vec::new();
        let mut tokens = Vec::with_capacity(args.len());
        for arg in args {
            match Token::Operand(arg).keyword() {
                "(" => groups.push(std::mem::take(&mut tokens)),
                ")" if !groups.is_empty() => {
                    let truth = self.reduce_group(tokens);
                    tokens = groups.pop().unwrap_or_default();
                    tokens.push(Token::Truth(truth));
                }
                _ => tokens.push(Token::Operand(arg)),
            }
        }
        self.reduce_group(tokens)
    }

    fn reduce_group(&mut self, mut tokens: Vec<Token>) -> Cond {
        self.reduce_level(&mut tokens, |this, tokens| match tokens {
            [test, Token::Operand(operand), ..] => Some((2, this.unary(test.keyword(), operand)?)),
            _ => None,
        });
        self.reduce_level(&mut tokens, |this, tokens| match tokens {
            // The left operand has expanded to nothing.
            [test, _, ..] if test.keyword() == "MATCHES" => Some((2, Cond::FALSE)),
            [Token::Operand(left), test, Token::Operand(right), ..] if left.word() != "NOT" => {
                Some((3, this.binary(left, test.keyword(), right)?))
            }
            _ => None,
        });
        self.reduce_level(&mut tokens, |this, tokens| match tokens {
            [not, operand, ..] if not.keyword() == "NOT" => Some((2, !this.truth(*operand))),
            _ => None,
        });
        self.reduce_level(&mut tokens, |this, tokens| match tokens {
            [left, joint, right, ..] if matches!(joint.keyword(), "AND" | "OR") => {
                let (left, right) = (this.truth(*left), this.truth(*right));
                let both = joint.keyword() == "AND";
                Some((3, if both { this.logic.and(left, right) } else { this.logic.or(left, right) }))
            }
            _ => None,
        });
        match tokens[..] {
            [only] => self.truth(only),
            // Nothing, or an error.
            _ => Cond::FALSE,
        }
    }

    /// Replaces what `step` recognises at the front of the tokens, from left to right and pass after pass.
    fn reduce_level(&mut self, tokens: &mut Vec<Token>, step: impl Fn(&mut Self, &[Token]) -> Option<(usize, Cond)>) {
        while tokens.len() > 1 {
            let (mut read, mut written) = (0, 0);
            while read < tokens.len() {
                let (length, token) = step(self, &tokens[read..])
                    .map_or((1, tokens[read]), |(length, truth)| (length, Token::Truth(self.logic.bounded(truth))));
                tokens[written] = token;
                (read, written) = (read + length, written + 1);
            }
            if written == read {
                break;
            }
            tokens.truncate(written);
        }
    }

    /// Where `test` holds for some form of a value.
    pub(super) fn any_form(&mut self, value: &Value, mut test: impl FnMut(&mut Self, &Word) -> Cond) -> Cond {
        let logic = self.logic;
        let forms = value.forms(logic, Cond::TRUE);
        logic.bounded(logic.any(forms.iter().map(|form| logic.and(form.cond, test(self, form)))))
    }

    pub(super) fn value_is_true(&mut self, value: &Value) -> Cond {
        match value.known() {
            Some(text) => Cond::from(!is_false_constant(&text)),
            None if is_long_list(value) => self.logic.bounded(value.presence(self.logic)),
            None => self.any_form(value, Self::is_true),
        }
    }

    /// The variable that an operand names, unless its quotes make it text.
    fn named_by(&mut self, arg: &Arg, word: &Word, reader: Reader) -> Binding {
        let reader = if arg.is_quoted { Reader::Quiet } else { reader };
        let Some(name) = word.known().filter(|_| !arg.is_quoted || !self.is_new(QUOTED_IS_TEXT)) else {
            return Binding::unset();
        };
        if arg.is_quoted && self.lookup(name, reader).defined.is_false() {
            return Binding::unset();
        }
        self.model.policy_signs.extend(arg.is_quoted.then_some("quoted-variable-test"));
        self.note_name(&word.value, arg.span);
        self.read(name, word.origin(), ReadKind::Test, reader)
    }

    fn truth(&mut self, token: Token) -> Cond {
        let arg = match token {
            Token::Truth(truth) => return truth,
            Token::Operand(arg) => arg,
        };
        self.any_form(&arg.value, |this, word| match word.known().map(constant) {
            Some(Some(truth)) => Cond::from(truth),
            Some(None) => {
                let value = this.named_by(arg, word, Reader::Test).value;
                this.value_is_true(&value)
            }
            None if word.value.pieces.len() == 1 => this.is_true(word),
            None => this.fact(word, "is on"),
        })
    }

    /// The value of the variable that an operand names, or else the operand itself.
    fn operand(&mut self, arg: &Arg, reader: Reader) -> Forms {
        let forms = arg.value.forms(self.logic, Cond::TRUE);
        if arg.is_quoted && self.is_new(QUOTED_IS_TEXT) {
            return forms;
        }
        let mut words = Forms::new();
        for word in forms {
            // A name that came out of a variable is a value, and no option of the user's.
            let is_written = arg.span.contains(word.value.origin()) && word.literal_span().is_some();
            let mut named = self.named_by(arg, &word, if is_written { reader } else { Reader::Quiet });
            self.blur_if_intricate(&mut named.value);
            let (defined, undefined) =
                (self.logic.and(word.cond, named.defined), self.logic.and(word.cond, !named.defined));
            if !defined.is_false() {
                words.extend(named.value.forms(self.logic, defined));
            }
            words.extend((!undefined.is_false()).then_some(Word { cond: undefined, ..word }));
        }
        words
    }

    fn unary(&mut self, keyword: &str, operand: &Arg) -> Option<Cond> {
        let test: fn(&mut Self, &str, &Word) -> Option<Cond> = match keyword {
            "DEFINED" => |this, _, word| Some(this.is_defined(word.known()?, word)),
            "COMMAND" => |this, _, word| this.is_command(&word.known()?.to_ascii_lowercase_smolstr()),
            "TARGET" => |this, _, word| this.is_target(&word.text),
            "POLICY" => |_, _, _| Some(Cond::TRUE),
            "IS_ABSOLUTE" => |_, _, word| Some(paths::is_absolute(word.known()?).into()),
            "EXISTS" | "IS_DIRECTORY" | "IS_READABLE" => |this, keyword, word| this.exists(word.known()?, keyword),
            "TEST" | "IS_SYMLINK" | "IS_WRITABLE" | "IS_EXECUTABLE" => |_, _, _| None,
            _ => return None,
        };
        let predicate = if keyword == "EXISTS" { "exists".into() } else { format_smolstr!("passes {keyword}") };
        Some(self.any_form(&operand.value, |this, word| {
            // What the path decides must not be blurred, or code behind `if(NOT TARGET x)` would run again.
            let truth = test(this, keyword, word).map(|truth| this.on_this_path(truth));
            truth.unwrap_or_else(|| this.fact(word, &predicate))
        }))
    }

    fn is_defined(&mut self, name: &str, word: &Word) -> Cond {
        let inside = |namespace| name.strip_prefix(namespace)?.strip_suffix('}');
        match (inside("ENV{"), inside("CACHE{")) {
            (Some(name), _) => self.environment_variable(name).defined,
            (_, Some(name)) => match self.cache.get(name) {
                Some(entry) => entry.defined,
                None => self.users(name).defined,
            },
            _ => self.read(name, word.origin(), ReadKind::Existence, Reader::Test).defined,
        }
    }

    fn exists(&self, path: &str, keyword: &str) -> Option<Cond> {
        if path.is_empty() {
            return Some(Cond::FALSE);
        }
        let path = paths::join(self.source_folder(), path);
        if paths::is_within(&path, BINARY_ROOT) || !self.is_readable(&path) || path.ends_with("/.git") {
            return None;
        }
        match self.files.kind(&path) {
            _ if path == self.model.boundary => Some(Cond::TRUE),
            Some(kind) => Some(Cond::from(keyword != "IS_DIRECTORY" || kind != EntryKind::File)),
            // It may be in a submodule that is not checked out.
            None if paths::ancestors(&path).any(|it| self.is_readable(it) && self.files.is_empty_folder(it)) => None,
            None => Some(Cond::FALSE),
        }
    }

    fn binary(&mut self, left: &Arg, keyword: &str, right: &Arg) -> Option<Cond> {
        let (rights, comparison) = match keyword {
            "IS_NEWER_THAN" => return Some(self.logic.unknown()),
            "MATCHES" => {
                let subjects = self.operand(left, Reader::Test);
                return Some(self.matches(&subjects, &right.value));
            }
            "IN_LIST" => {
                let mut words = Forms::new();
                self.for_each_name(right, |this, name| {
                    let list = this.read(name, right.value.origin(), ReadKind::Test, Reader::Expansion).value;
                    words.extend(this.items_of(&list).iter().flat_map(|it| it.value.forms(this.logic, it.cond)));
                });
                (words, (Scale::Text, [false, true, false]))
            }
            _ => {
                let comparison = comparison(keyword)?;
                (self.operand(right, Reader::Quiet), comparison)
            }
        };
        let mut truth = Cond::FALSE;
        for left in self.operand(left, if keyword == "IN_LIST" { Reader::Quiet } else { Reader::Test }) {
            for right in &rights {
                let holds = self.compare(&left, right, comparison);
                truth = self.logic.or(truth, self.logic.all([holds, left.cond, right.cond]));
            }
        }
        Some(truth)
    }

    pub(super) fn compare_by(&mut self, left: &Word, keyword: &str, right: &Word) -> Option<Cond> {
        Some(self.compare(left, right, comparison(keyword)?))
    }

    fn compare(&mut self, left: &Word, right: &Word, (scale, [less, equal, greater]): (Scale, [bool; 3])) -> Cond {
        let (word, bound, less, greater) = match (left.known(), right.known()) {
            (Some(left), Some(right)) => {
                let order = match scale {
                    Scale::Number => {
                        leading_number(left).zip(leading_number(right)).and_then(|(a, b)| a.partial_cmp(&b))
                    }
                    Scale::Text => Some(left.cmp(right)),
                    Scale::Version => Some(Version::parse(left).cmp(&Version::parse(right))),
                };
                return Cond::from(order.is_some_and(|order| match order {
                    Ordering::Less => less,
                    Ordering::Equal => equal,
                    Ordering::Greater => greater,
                }));
            }
            _ if scale == Scale::Text && !less && !greater => return self.is_equal(left, right),
            (None, Some(bound)) if scale != Scale::Text => (left, bound, less, greater),
            (Some(bound), None) if scale != Scale::Text => (right, bound, greater, less),
            _ => return self.fact(left, &format_smolstr!("compares {less}/{equal}/{greater} with `{}`", right.text)),
        };
        // Exit codes are tested both with `EQUAL 0` and for truth.
        if bound == "0" && !less && !greater {
            return self.is_equal(left, right);
        }
        let (below, up_to) = self.is_below_and_up_to(word, Version::parse(bound));
        let parts = [(less, below), (equal, self.logic.and(up_to, !below)), (greater, !up_to)];
        self.logic.any(parts.into_iter().filter(|(counts, _)| *counts).map(|(_, cond)| cond))
    }
}
