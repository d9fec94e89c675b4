//! The commands that make targets with CUDA sources. New settings for a target are written below its maker.

use rustc_hash::FxHashMap;

use super::Plan;
use super::template::words_of;
use crate::catalog::CommandRole;
use crate::model::{BUILD_TYPES, Channel, Flag, LegacyCompile, OutputFormat, Source, Target};
use crate::syntax::{Argument, Site};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MakerKind {
    /// `cuda_add_executable` or `cuda_add_library`.
    Target,
    /// A plain target that is given the objects of `cuda_compile`.
    Consumer,
    /// `cuda_compile` itself, which becomes a list of sources.
    Objects,
    /// A call that makes PTX, a cubin or a fatbin, which becomes an object library.
    Module(OutputFormat),
}

pub struct Maker<'a> {
    pub site: Site,
    pub kind: MakerKind,
    /// The code that names the target, if there is any.
    pub name: String,
    /// Both are empty in code that never ran.
    pub targets: Vec<&'a Target>,
    pub compiles: Vec<&'a LegacyCompile>,
    /// The arguments between the name and `OPTIONS`.
    pub sources: &'a [Argument],
    /// What follows `OPTIONS`, each with the build type that it is for.
    pub options: Vec<(Option<&'static str>, Vec<Flag>)>,
    /// `OPTIONS` is inside a variable, such as a wrapper's arguments.
    pub has_hidden_options: bool,

    /// It gets a link to a `CUDA::` target, which brings the toolkit's headers.
    pub links_runtime_target: bool,
    /// Comment lines for `properties`, from the commands that they replace.
    pub comments: String,
    pub properties: Vec<(&'static str, String)>,
    pub lines: Vec<String>,
}

pub fn may_be_cuda(source: &Source) -> bool {
    source.compile.is_some()
        || (source.path.is_none() && source.entry.word.text.ends_with('}') && !source.entry.word.is_users())
}

impl Maker<'_> {
    pub fn has_run(&self) -> bool {
        !self.targets.is_empty() || !self.compiles.is_empty()
    }

    /// Whether it needs settings for nvcc.
    pub fn has_cuda(&self) -> bool {
        self.kind != MakerKind::Objects && (!self.compiles.is_empty() || !self.has_run())
    }

    pub fn common_options(&self) -> impl Iterator<Item = &Flag> {
        self.options.iter().filter(|(build_type, _)| build_type.is_none()).flat_map(|(_, flags)| flags)
    }

    pub fn set(&mut self, property: &'static str, value: impl Into<String>) {
        self.properties.push((property, value.into()));
    }

    /// The commands that set its properties, and its other lines.
    pub fn settings(&self) -> Vec<String> {
        let pairs: Vec<String> = self.properties.iter().map(|(name, value)| format!("{name} {value}")).collect();
        let separator = if pairs.len() > 2 { "\n  " } else { " " };
        let properties = format!(
            "{}set_target_properties({} PROPERTIES{separator}{})",
            self.comments,
            self.name,
            pairs.join(separator)
        );
        (!pairs.is_empty()).then_some(properties).into_iter().chain(self.lines.iter().cloned()).collect()
    }
}

impl<'a> Plan<'a> {
    pub(super) fn find_makers(&mut self) {
        let calls =
            self.uses.commands.iter().filter(|(_, it)| matches!(it.role, CommandRole::Target | CommandRole::Compile));
        for &(site, command) in calls {
            let maker = self.legacy_maker(site, command.role);
            self.makers.extend(maker);
        }
        let mut by_site: FxHashMap<Site, usize> = self.makers.iter().map(|it| it.site).zip(0..).collect();
        for compile in self.compiles.clone() {
            let Some(&at) = by_site.get(&compile.step.site) else { continue };
            let maker = &mut self.makers[at];
            maker.compiles.push(compile);
            let has_sections = compile.options.per_build_type.iter().any(|options| !options.is_empty());
            let hides_options = maker.options.is_empty() && (has_sections || !compile.options.common.is_empty());
            maker.has_hidden_options |= hides_options;
            if compile.has_hidden_keyword || (hides_options && (has_sections || maker.kind != MakerKind::Target)) {
                let step = "write keywords such as `SHARED`, `OPTIONS` and `DEBUG` in the call itself";
                self.block_at(compile.step.site, "a keyword comes to this call in the middle of a variable", step);
            }
        }
        for target in self.model.targets.iter().filter(|target| !self.uses.is_fallback(target.step.site)) {
            let objects = target.compiles().into_iter().filter(|&id| Some(id) != target.legacy);
            let objects: Vec<&LegacyCompile> = objects.map(|id| self.model.compile(id)).collect();
            let site = target.step.site;
            if !objects.is_empty() && !by_site.contains_key(&site) {
                by_site.insert(site, self.makers.len());
                self.makers.push(self.new_maker(site, MakerKind::Consumer, &[]));
            }
            if let Some(&at) = by_site.get(&site) {
                self.makers[at].targets.push(target);
                self.makers[at].compiles.extend(objects);
            }
        }
    }

    fn new_maker(&self, site: Site, kind: MakerKind, sources: &'a [Argument]) -> Maker<'a> {
        let name = self.model.name_of_target_at(site).unwrap_or_default();
        let (targets, compiles, options, properties, lines) = Default::default();
        Maker {
            site,
            kind,
            name,
            targets,
            compiles,
            sources,
            options,
            has_hidden_options: false,
            links_runtime_target: false,
            comments: String::new(),
            properties,
            lines,
        }
    }

    fn legacy_maker(&mut self, site: Site, role: CommandRole) -> Option<Maker<'a>> {
        let (files, command) = (self.files, self.files.command(site));
        let is_wrap = command.name == "cuda_wrap_srcs";
        let format = if is_wrap { files.argument(site, 1) } else { command.name.trim_start_matches("cuda_compile") };
        let kind = match format.trim_start_matches('_').to_ascii_uppercase().as_str() {
            _ if role == CommandRole::Target => MakerKind::Target,
            "" | "OBJ" => MakerKind::Objects,
            "PTX" => MakerKind::Module(OutputFormat::Ptx),
            "CUBIN" => MakerKind::Module(OutputFormat::Cubin),
            "FATBIN" => MakerKind::Module(OutputFormat::Fatbin),
            _ => {
                self.block_at(site, "the format of this call is computed", "write one call for each format");
                return None;
            }
        };
        let arguments = command.arguments.get(if is_wrap { 3 } else { 1 }..)?;
        let start = arguments.iter().position(|it| files.text(it.content) == "OPTIONS").unwrap_or(arguments.len());
        let mut maker = self.new_maker(site, kind, &arguments[..start]);
        let build_type = |argument: &Argument| {
            BUILD_TYPES.into_iter().find(|name| name.to_ascii_uppercase() == files.text(argument.content))
        };
        let is_flag = |argument: &&Argument| {
            build_type(argument).is_none()
                && !matches!(files.text(argument.content), "OPTIONS")
                && !self.is_target_keyword(site, argument)
        };
        for section in arguments[start..].chunk_by(|_, next| build_type(next).is_none()) {
            let words = words_of(files, self.logic, &section.iter().filter(is_flag).copied().collect::<Vec<_>>());
            maker.options.push((build_type(&section[0]), Flag::parse(self.logic, &words, Channel::LegacyOptions)));
        }
        Some(maker)
    }

    /// Whether an argument is, or has been, a keyword such as `SHARED`.
    pub(super) fn is_target_keyword(&self, site: Site, argument: &Argument) -> bool {
        let is_written = ["STATIC", "SHARED", "MODULE", "WIN32", "MACOSX_BUNDLE", "EXCLUDE_FROM_ALL"];
        let text = self.files.text(argument.content);
        let mut calls = self.model.compiles.iter().filter(|compile| compile.step.site == site);
        is_written.contains(&text) || (text.contains('$') && calls.any(|call| call.keywords.contains(&argument.span)))
    }

    /// The places in `makers` of those that need settings for nvcc.
    pub(super) fn cuda_makers(&self) -> Vec<usize> {
        (0..self.makers.len()).filter(|&at| self.makers[at].has_cuda()).collect()
    }

    pub(super) fn write_makers(&mut self) {
        let mut unnamed = Vec::new();
        for maker in self.makers.iter().filter(|it| matches!(it.kind, MakerKind::Target | MakerKind::Consumer)) {
            let settings = maker.settings();
            unnamed.extend((maker.name.is_empty() && !settings.is_empty()).then_some(maker.site));
            settings.into_iter().for_each(|line| self.editor.insert_after(maker.site, line));
        }
        for site in unnamed {
            let message = "this target needs settings, but one variable holds its name and its sources";
            self.block_at(site, message, "write the name as an argument of its own");
        }
    }
}
