//! nvcc's options among a value's words, and the architectures that they ask for.

use smallvec::{SmallVec, smallvec};
use smol_str::SmolStr;

use super::{Cond, Logic, Unknown, Word};
use crate::nvcc::{Request, parse_option};
use crate::syntax::Span;

/// The way that a flag takes to the compiler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Channel {
    /// `CUDA_NVCC_FLAGS`, or a Makefile's recipe.
    NvccFlags,
    /// `OPTIONS` of a FindCUDA call.
    LegacyOptions,
    /// `CMAKE_CUDA_FLAGS` or `CMAKE_CXX_FLAGS`.
    LanguageFlags,
    /// Options of a target, a directory or a source.
    CompileOptions,
}

impl Channel {
    pub fn is_legacy(self) -> bool {
        matches!(self, Channel::NvccFlags | Channel::LegacyOptions)
    }
}

/// An option with its value, or a word that is no option of nvcc's.
#[derive(Clone, Debug)]
pub struct Flag {
    /// nvcc's short name for it; empty for any other word.
    pub name: &'static str,
    pub value: SmolStr,
    pub words: SmallVec<[Word; 2]>,
    pub cond: Cond,
    pub channel: Channel,
}

/// A word without the quotes that only hold it together.
fn unquoted(text: &str) -> &str {
    ['"', '\''].iter().find_map(|&quote| text.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(text)
}

impl Flag {
    /// Pairs each option with the word that follows it, which may differ with the conditions.
    pub fn parse(logic: &Logic, words: &[Word], channel: Channel) -> Vec<Flag> {
        let mut free: Vec<Cond> = words.iter().map(|word| word.cond).collect();
        let mut flags = Vec::with_capacity(words.len());
        for (index, word) in words.iter().enumerate() {
            let mut cond = free[index];
            let text = unquoted(&word.text);
            let (name, value) = match parse_option(text) {
                Some(option) if option.wants_value => {
                    for (next, value) in words.iter().enumerate().skip(index + 1) {
                        if cond.is_false() {
                            break;
                        }
                        let both = logic.and(cond, value.cond);
                        if !both.is_false() {
                            let words = smallvec![word.clone(), value.clone()];
                            flags.push(Flag {
                                name: option.name,
                                value: unquoted(&value.text).into(),
                                words,
                                cond: both,
                                channel,
                            });
                            free[next] = logic.and(free[next], !both);
                            cond = logic.and(cond, !both);
                        }
                    }
                    (option.name, "")
                }
                Some(option) => (option.name, unquoted(option.value.unwrap_or_default())),
                None => ("", text),
            };
            if !cond.is_false() {
                flags.push(Flag { name, value: value.into(), words: smallvec![word.clone()], cond, channel });
            }
        }
        flags
    }

    /// The flag where `given` holds, if it is ever there.
    pub fn given(&self, logic: &Logic, given: Cond) -> Option<Flag> {
        let mut flag =
            Flag { cond: Some(logic.and(self.cond, given)).filter(|cond| !cond.is_false())?, ..self.clone() };
        flag.words.iter_mut().for_each(|word| word.cond = logic.and(word.cond, given));
        Some(flag)
    }

    pub fn text(&self) -> String {
        self.words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ")
    }

    pub fn is_known(&self) -> bool {
        self.words.iter().all(Word::is_known)
    }

    /// A word that we know nothing of, and that may be any flag.
    pub fn is_opaque(&self) -> bool {
        self.name.is_empty() && self.value.starts_with("${")
    }

    /// Where the flag is written: all of it if its words stand side by side, or else its first word.
    pub fn origin(&self) -> Span {
        let (first, last) = (self.words[0].origin(), self.words[self.words.len() - 1].origin());
        let is_beside = first.file == last.file && last.start.checked_sub(first.end).is_some_and(|gap| gap <= 3);
        if is_beside { first.to(last) } else { first }
    }

    /// The span of each word, if all are written out.
    pub fn literal_spans(&self) -> Option<Vec<Span>> {
        self.words.iter().map(Word::literal_span).collect()
    }

    /// Whether the host compiler is given `flag`, directly or through `-Xcompiler`.
    pub fn gives_host(&self, flag: &str) -> bool {
        matches!(self.name, "" | "Xcompiler") && self.value.split([',', ' ', '"']).any(|part| part.starts_with(flag))
    }

    pub fn turns_on_rdc(&self) -> bool {
        self.name == "dc" || (self.name == "rdc" && self.value == "true")
    }
}

/// Architectures that one flag, a pair of `-arch` and `-code`, or an item of `CUDA_ARCHITECTURES` asks for.
#[derive(Clone, Debug)]
pub struct ArchChoice {
    pub request: Request,
    pub cond: Cond,
    /// Empty for an item of the property.
    pub flags: Vec<Flag>,
    pub words: Vec<Word>,
}

impl ArchChoice {
    pub fn of_item(word: Word) -> ArchChoice {
        let request = if word.is_known() { Request::of_item(&word.text) } else { Request::Unknown };
        ArchChoice { request, cond: word.cond, flags: Vec::new(), words: vec![word] }
    }

    /// Of several `-arch`, nvcc takes the last.
    pub fn of_flags(logic: &Logic, flags: &[Flag]) -> Vec<ArchChoice> {
        let mut choices = Vec::new();
        let mut add = |request, cond: Cond, flags: &[&Flag]| {
            let words = flags.iter().flat_map(|flag| flag.words.iter().cloned()).collect();
            choices.extend((!cond.is_false()).then(|| ArchChoice {
                request,
                cond,
                flags: flags.iter().copied().cloned().collect(),
                words,
            }));
        };
        let named = |name| flags.iter().filter(move |flag: &&Flag| flag.name == name);
        let (any_arch, any_code) =
            (logic.any(named("arch").map(|it| it.cond)), logic.any(named("code").map(|it| it.cond)));
        let mut later_arch = Cond::FALSE;
        for flag in flags.iter().rev() {
            match flag.name {
                "gencode" => add(Request::of_gencode(&flag.value), flag.cond, &[flag]),
                "code" => {
                    add(Request::Invalid("`-code` needs an `-arch`".into()), logic.and(flag.cond, !any_arch), &[flag])
                }
                "arch" => {
                    let cond = logic.and(flag.cond, !later_arch);
                    later_arch = logic.or(later_arch, flag.cond);
                    add(Request::of_arch(&flag.value, None), logic.and(cond, !any_code), &[flag]);
                    for code in named("code") {
                        add(
                            Request::of_arch(&flag.value, Some(&code.value)),
                            logic.and(cond, code.cond),
                            &[flag, code],
                        );
                    }
                }
                _ => {}
            }
        }
        choices.reverse();
        choices
    }

    pub fn origin(&self) -> Span {
        self.flags.first().map_or_else(|| self.words[0].origin(), Flag::origin)
    }

    pub fn is_known(&self) -> bool {
        self.words.iter().all(Word::is_known)
    }

    pub fn is_nvcc_default(&self) -> bool {
        self.flags.is_empty() && self.words[0].is_only(Unknown::Toolkit)
    }

    /// nvcc's default or the user's own list, and no choice of the project's.
    pub fn is_left_to_others(&self) -> bool {
        self.is_nvcc_default() || (self.flags.is_empty() && self.words[0].is_users())
    }
}
