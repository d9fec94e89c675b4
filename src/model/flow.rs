//! Where a piece of text ends up. A fix may respell it only if every place that it reaches wants the new spelling.
//!
//! This goes by syntax, so it also sees the uses in code that never ran.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Model;
use super::memo::Answers;
use crate::catalog::FINDCUDA;
use crate::syntax::{Argument, Site, Span, references};

/// What a command does with its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sink {
    /// They go to nvcc alone.
    NvccFlags,
    /// They go to the compiler of every language, and may hold generator expressions.
    CompileOptions,
    Architectures,
    Links,
    Other,
}

pub struct Flow<'a> {
    model: &'a Model<'a>,
    mentions: OnceCell<FxHashMap<&'a str, Vec<Span>>>,
    /// By variable, for `is_reused`.
    reused: Answers<&'a str, bool>,
}

impl Sink {
    pub fn is_flags(self) -> bool {
        matches!(self, Sink::NvccFlags | Sink::CompileOptions)
    }
}

impl<'a> Flow<'a> {
    pub fn new(model: &'a Model<'a>) -> Flow<'a> {
        Flow { model, mentions: OnceCell::new(), reused: Answers::default() }
    }

    /// Each place where `name` stands as an argument or in a reference.
    pub fn mentions(&self, name: &str) -> &[Span] {
        self.index().get(name).map_or(&[], Vec::as_slice)
    }

    fn index(&self) -> &FxHashMap<&'a str, Vec<Span>> {
        let files = self.model.files;
        self.mentions.get_or_init(|| {
            let mut index: FxHashMap<&str, Vec<Span>> = FxHashMap::default();
            let commands = files.commands_of(&self.model.reached);
            for content in commands.flat_map(|(_, command)| &command.arguments).map(|argument| argument.content) {
                let names = references(files.text(content)).into_iter().map(|(_, name)| content.slice(name));
                names.chain([content]).for_each(|name| index.entry(files.text(name)).or_default().push(name));
            }
            index
        })
    }

    /// The mentions of a variable, apart from those in commands that assign to it or print it.
    pub fn uses(&self, name: &str) -> impl Iterator<Item = Span> {
        let files = self.model.files;
        self.mentions(name).iter().copied().filter(move |&span| {
            files.site_at(span).is_some_and(|site| {
                !matches!(files.command(site).name.as_str(), "message" | "unset" | "mark_as_advanced")
                    && self.assigned_variable(site) != Some(name)
            })
        })
    }

    /// The commands that hold those.
    pub fn users(&self, name: &str) -> impl Iterator<Item = Site> {
        self.uses(name).filter_map(|span| self.model.files.site_at(span))
    }

    /// As `CUDA_NVCC_FLAGS_DEBUG` may be, by `${CUDA_NVCC_FLAGS_${config}}`.
    pub fn may_be_read_by_computed_name(&self, name: &str) -> bool {
        let Some((own, _)) = name.rsplit_once('_') else { return false };
        self.index().keys().filter_map(|computed| computed.split_once("_${")).any(|(stem, _)| stem == own)
    }

    /// The commands that give a variable a value.
    pub fn assignments(&self, name: &str) -> impl Iterator<Item = Site> {
        let sites = self.mentions(name).iter().filter_map(|&span| self.model.files.site_at(span));
        sites.filter(move |&site| self.assigned_variable(site) == Some(name))
    }

    /// The variable that a command stores its arguments in.
    pub fn assigned_variable(&self, site: Site) -> Option<&'a str> {
        let files = self.model.files;
        let position = match (files.command(site).name.as_str(), files.argument(site, 0)) {
            ("set" | "option", _) => 0,
            ("list" | "string", "APPEND" | "PREPEND" | "INSERT" | "CONCAT") => 1,
            _ => return None,
        };
        Some(files.argument(site, position))
    }

    /// The one kind of place that the text at `span` reaches, through any variables and calls; `Other` if there are
    /// several.
    pub fn sink_of(&self, span: Span) -> Sink {
        self.common_sink([span])
    }

    /// The one kind of place that all these texts reach.
    pub fn common_sink(&self, spans: impl IntoIterator<Item = Span>) -> Sink {
        let mut sinks = self.destinations(spans).map(|site| self.direct_sink(site));
        sinks.next().filter(|&first| first != Sink::Other && sinks.all(|it| it == first)).unwrap_or(Sink::Other)
    }

    /// Whether the text at `span` goes into a variable of nvcc's flags that the project also uses for something else,
    /// such as a custom command, which would miss a flag that a fix takes out.
    pub fn is_reused(&self, span: Span) -> bool {
        let files = self.model.files;
        let is_other = |site: Site, name: &str| {
            let command = files.command(site);
            let edits_it = matches!(&*command.name, "string" | "list")
                && command.arguments.iter().any(|it| files.text(it.content) == name);
            let tests_presence = command.name.ends_with("if") && !self.searches_text(site);
            !edits_it && !tests_presence && self.direct_sink(site) != Sink::NvccFlags
        };
        let mut variables = self.destinations([span]).filter_map(|site| self.assigned_variable(site));
        variables.any(|name| {
            self.reused.get_or(name, || self.destinations(self.uses(name)).any(|site| is_other(site, name)))
        })
    }

    /// Whether the command is a test that looks into a value, and so depends on how that is spelt.
    pub fn searches_text(&self, site: Site) -> bool {
        let files = self.model.files;
        let searches = |pair: &[Argument]| match files.text(pair[0].span) {
            "MATCHES" | "IN_LIST" => true,
            "STREQUAL" => !files.text(pair[1].content).is_empty(),
            _ => false,
        };
        files.command(site).is_test() && files.command(site).arguments.windows(2).any(searches)
    }

    /// Whether a removal of the item at `span` would shift others, which a call or `list()` takes by their place.
    pub fn is_positional(&self, span: Span) -> bool {
        let files = self.model.files;
        let counts = |site: Site| {
            let index = files.argument(site, 2);
            files.command(site).name == "list"
                && matches!(files.argument(site, 0), "GET" | "REMOVE_AT" | "INSERT" | "SUBLIST")
                && !matches!(index, "0" | "-1")
        };
        let is_parameter = |site: Site| {
            let call = files.command(site);
            let position = call.arguments.iter().position(|argument| argument.span.contains(span));
            let count = self.definition_of(site).map_or(0, |definition| files.command(definition).arguments.len());
            call.arguments.len() > 1 && position.is_some_and(|position| position + 1 < count)
        };
        files.site_at(span).is_some_and(is_parameter) || self.destinations([span]).any(counts)
    }

    /// The commands that these texts reach, and that do not just hand them on in a variable or a call.
    pub fn destinations(&self, spans: impl IntoIterator<Item = Span>) -> impl Iterator<Item = Site> {
        let (mut pending, mut followed) = (Vec::from_iter(spans), FxHashSet::default());
        std::iter::from_fn(move || {
            loop {
                let span = pending.pop()?;
                let Some(site) = self.model.files.site_at(span).filter(|_| followed.insert(span)) else { continue };
                let is_own = |name: &&str| self.direct_sink(site) == Sink::Other && !name.starts_with("CMAKE_");
                match (self.assigned_variable(site).filter(is_own), self.parameter_uses(site, span)) {
                    (Some(name), _) if !name.contains('$') => pending.extend(self.uses(name)),
                    (None, Some(uses)) => pending.extend(uses),
                    _ => return Some(site),
                }
            }
        })
    }

    /// The one function or macro of the project's that the command at `site` calls.
    fn definition_of(&self, site: Site) -> Option<Site> {
        let files = self.model.files;
        let sites =
            self.mentions(files.text(files.command(site).name_span())).iter().filter_map(|&name| files.site_at(name));
        let mut definitions = sites.filter(|&it| files.command(it).is_definition());
        definitions.next().filter(|_| definitions.next().is_none())
    }

    /// Where a function or macro of the project's uses the argument at `span` of its call at `site`.
    fn parameter_uses(&self, site: Site, span: Span) -> Option<Vec<Span>> {
        let (files, call) = (self.model.files, self.model.files.command(site));
        let definition = self.definition_of(site)?;
        let head = files.command(definition);
        let body = head.span.at_end().to(files.command(definition.with_index(head.body_end?)).span.at_start());
        let position = call.arguments.iter().position(|argument| argument.span.contains(span))?;
        let name = head.arguments.get(position + 1).map_or("ARGN", |parameter| files.text(parameter.content));
        (!files.text(body).contains("ARGV")).then(|| self.uses(name).filter(|&it| body.contains(it)).collect())
    }

    fn direct_sink(&self, site: Site) -> Sink {
        let files = self.model.files;
        let command = files.command(site);
        let names = |word| command.arguments.iter().any(|argument| files.text(argument.content) == word);
        match (command.name.as_str(), self.assigned_variable(site)) {
            (_, Some("CMAKE_CUDA_ARCHITECTURES")) => Sink::Architectures,
            (_, Some(name)) if name.starts_with("CMAKE_CUDA_FLAGS") => Sink::NvccFlags,
            (_, Some(name)) if name.starts_with("CUDA_NVCC_FLAGS") && !self.model.compiles.is_empty() => {
                Sink::NvccFlags
            }
            ("target_compile_options" | "add_compile_options", _) => Sink::CompileOptions,
            ("target_link_libraries" | "link_libraries", _) => Sink::Links,
            ("set_property", _) if names("COMPILE_OPTIONS") => Sink::CompileOptions,
            ("set_property" | "set_target_properties", _) if names("CUDA_ARCHITECTURES") => Sink::Architectures,
            (name, _) if FINDCUDA.commands.contains_key(name) && names("OPTIONS") => Sink::NvccFlags,
            _ => Sink::Other,
        }
    }
}
