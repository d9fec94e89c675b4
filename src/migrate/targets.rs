//! `cuda_add_executable` and `cuda_add_library`, with all that they do unasked.

use std::collections::BTreeSet;

use super::Plan;
use super::makers::MakerKind;
use crate::cuda::SourceKind;
use crate::files::paths;
use crate::finding::argument;
use crate::model::{Cond, Entry, Setting, Source, Target, TargetKind, Unknown, is_false_constant};
use crate::syntax::{Command, Site, Span};

const SEPARABLE: &str = "CUDA_SEPARABLE_COMPILATION";
const KEYWORD: &str = "CUDA_LINK_LIBRARIES_KEYWORD";

impl<'a> Plan<'a> {
    pub(super) fn translate_targets(&mut self) {
        self.translate_separable();
        for at in (0..self.makers.len()).filter(|&at| self.makers[at].kind == MakerKind::Target).collect::<Vec<_>>() {
            self.rewrite_call(at);
            self.keep_linker(at);
            self.keep_export_macro(at);
            self.link_runtime(at);
        }
        self.include_toolkit_headers();
        self.translate_source_formats();
        self.keep_ignored_sources();
        if self.constant_keyword().is_some() {
            self.drop_input(KEYWORD);
        }
    }

    fn rewrite_call(&mut self, at: usize) {
        let (maker, command) = (&self.makers[at], self.files.command(self.makers[at].site));
        let site = maker.site;
        self.editor.rename(site, command.name.trim_start_matches("cuda_"));
        let Some((name, rest)) = command.arguments.split_first() else { return };
        if maker.has_hidden_options {
            let listed = if rest.is_empty() { name.span } else { rest[0].span.to(rest[rest.len() - 1].span) };
            let parse = format!("cmake_parse_arguments(nvcc \"\" \"\" OPTIONS {})", self.editor.current_text(listed));
            self.editor.insert_before(site, parse);
            return self.editor.replace(listed, "${nvcc_UNPARSED_ARGUMENTS}");
        }
        let in_place = rest.iter().take_while(|it| self.is_target_keyword(site, it)).count();
        for (position, argument) in rest.iter().enumerate().skip(in_place) {
            let is_keyword = self.is_target_keyword(site, argument);
            if is_keyword && self.files.text(argument.content).starts_with("${ARG") {
                continue;
            }
            if is_keyword {
                let last = in_place.checked_sub(1).map_or(name, |at| &rest[at]);
                self.editor.replace(last.span.at_end(), format!(" {}", self.files.text(argument.span)));
            }
            if is_keyword || position >= maker.sources.len() {
                self.editor.remove_text(argument.span);
            }
        }
    }

    fn translate_separable(&mut self) {
        let is_set = self.uses.writes_of(SEPARABLE).next().is_some();
        let state = |plan: &Self, at: usize| {
            let compiles = &plan.makers[at].compiles;
            let is_always = |on: bool| {
                compiles
                    .iter()
                    .all(|it| plan.model.entails(it.step.cond, if on { it.separable } else { !it.separable }))
            };
            if compiles.is_empty() && is_set { None } else { [false, true].into_iter().find(|&on| is_always(on)) }
        };
        let makers: Vec<usize> =
            self.cuda_makers().into_iter().filter(|&at| self.makers[at].kind == MakerKind::Target).collect();
        let has_property = |it: &&Target| it.properties.contains_key(SEPARABLE);
        let is_free = !self.is_mixed && self.drop_ignored(|name| name == "CMAKE_CUDA_SEPARABLE_COMPILATION");
        if makers.iter().any(|&at| state(self, at) != Some(true) && self.makers[at].targets.iter().any(has_property)) {
            self.drop_ignored_property(SEPARABLE);
        }
        for &at in &makers {
            let is_static = self.files.command(self.makers[at].site).name.ends_with("library")
                && !self.makers[at].targets.iter().any(|it| it.is_linked_binary().is_true());
            let value = match state(self, at) {
                Some(false) if !is_free && self.makers[at].targets.iter().any(has_property) => "OFF",
                Some(false) => continue,
                Some(true) => "ON",
                None => "\"${CUDA_SEPARABLE_COMPILATION}\"",
            };
            self.makers[at].set(SEPARABLE, value);
            // FindCUDA device-links a static library inside the archive.
            if is_static && value != "OFF" {
                self.makers[at].set("CUDA_RESOLVE_DEVICE_SYMBOLS", value);
            }
        }
        if makers.iter().all(|&at| state(self, at).is_some()) {
            let is_asked_for =
                self.uses.writes_of(SEPARABLE).any(|site| !is_false_constant(self.files.argument(site, 1)));
            if is_asked_for && !makers.is_empty() && makers.iter().all(|&at| state(self, at) == Some(false)) {
                self.note(format!("{SEPARABLE} reached no target on a first configure, and is removed."));
            }
            let separable: Vec<usize> = makers.iter().copied().filter(|&at| state(self, at) == Some(true)).collect();
            let writes: Vec<_> = self.uses.writes_of(SEPARABLE).collect();
            if let (&[at], [_], 1) = (&separable[..], &writes[..], self.uses.mentions_of(SEPARABLE).count()) {
                self.makers[at].comments = self.editor.take_comments(&writes);
            }
            self.drop_input(SEPARABLE);
        }
    }

    /// FindCUDA always links with the C++ compiler, and so with its flags.
    fn keep_linker(&mut self, at: usize) {
        let matters = |text: &str| {
            !["-D", "-U", "-I", "-O", "-std", "--std", "-m", "-g", "-i", "/"].iter().any(|it| text.starts_with(it))
                && (!text.starts_with("-W") || text.starts_with("-Wl"))
        };
        let needs_it = |target: &&Target| {
            let has = |kind| {
                self.logic.any(
                    target
                        .sources
                        .iter()
                        .filter(|it| it.kind() == Some(kind) && it.compile.is_none())
                        .map(|it| it.cond()),
                )
            };
            let flags = &self.model.directory(target.directory()).cxx_flags;
            let words = self.model.variable_words(flags, [Cond::TRUE; 4], target.cond());
            let has_link_flags =
                !target.is_linked_binary().is_false() && words.iter().any(|it| !it.is_users() && matters(&it.text));
            !self.model.entails(target.cond(), has(SourceKind::Cxx))
                && target.property("LINKER_LANGUAGE").is_none()
                && (has_link_flags || !target.has_cuda())
        };
        if self.makers[at].targets.iter().any(needs_it) {
            self.makers[at].set("LINKER_LANGUAGE", "CXX");
        }
    }

    /// FindCUDA defines `<target>_EXPORTS` in a shared library whatever `DEFINE_SYMBOL` says.
    fn keep_export_macro(&mut self, at: usize) {
        let maker = &self.makers[at];
        let is_renamed = |it: &&Target| it.shared.is_true() && it.has_cuda() && it.property("DEFINE_SYMBOL").is_some();
        let is_name = |it: &&Target| it.name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
        if !maker.targets.is_empty() && maker.targets.iter().all(|it| is_renamed(it) && is_name(it)) {
            let line =
                format!("target_compile_definitions({0} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:{0}_EXPORTS>)", maker.name);
            self.makers[at].lines.push(line);
        }
    }

    /// The keyword that FindCUDA links with, if that is always the same.
    fn constant_keyword(&self) -> Option<String> {
        let keywords: BTreeSet<_> =
            self.model.compiles.iter().map(|it| it.link_keyword.known().map(|it| it.into_owned())).collect();
        if keywords.len() > 1 { None } else { keywords.into_iter().next().unwrap_or(Some(String::new())) }
    }

    /// What a new link of these targets starts with, so that it has the signature of the others.
    pub(super) fn link_keyword(&self, targets: &[&Target]) -> String {
        let is_own = |site| !self.files.command(site).name.starts_with("cuda_");
        let mut calls = targets.iter().flat_map(|it| &it.link_calls).filter(|(call, _)| is_own(call.site)).peekable();
        match self.constant_keyword() {
            None => format!("${{{KEYWORD}}} "),
            Some(keyword) if !keyword.is_empty() => keyword + " ",
            _ if calls.peek().is_some() && calls.all(|(_, has_keyword)| *has_keyword) => "PUBLIC ".to_owned(),
            _ => String::new(),
        }
    }

    /// Whether the language's own linking of the runtime falls short of FindCUDA's.
    fn needs_runtime(&self, target: &Target) -> bool {
        let (model, links) = (self.model, target.settings.get(Setting::Links));
        let is_written = |link: &&Entry| link.step != target.step && link.word.text == "${CUDA_LIBRARIES}";
        // The runtime that comes first is the one that is used.
        let links_shared = model.outside_links(target).iter().any(|it| {
            let text = it.text.to_ascii_lowercase();
            text.contains("cudart") && !text.contains("static")
        });
        let is_first =
            links.iter().filter(|link| link.step != target.step).position(|link| is_written(&link)) == Some(0);
        if links.iter().filter(is_written).any(|link| model.entails(target.cond(), link.word.cond))
            && (!links_shared || is_first)
        {
            return false;
        }
        let leaves_scope = || {
            let consumers = model.targets.iter().filter(|it| !self.is_in_setup_scope(it.step));
            target.is_installed
                || self.is_exported(target)
                || consumers.into_iter().any(|it| model.parts(it).iter().any(|part| part.target == target.id))
        };
        links_shared
            || self.setup.runtime.is_variable
            || (!model.entails(target.cond(), model.compiles_cuda(target)) && !self.inherits_runtime(target))
            || (target.kind == TargetKind::Library && (!target.shared.is_false() || leaves_scope()))
    }

    /// Whether a program always links a library of ours that passes the runtime on.
    fn inherits_runtime(&self, target: &Target) -> bool {
        let passes_it_on = |library: &Target| {
            library.legacy.is_some() && library.kind == TargetKind::Library && self.needs_runtime(library)
        };
        let mut links = target.settings.get(Setting::Links).iter();
        target.kind == TargetKind::Executable
            && self.constant_keyword().is_some_and(|keyword| keyword != "PRIVATE")
            && links.any(|link| {
                let libraries = self.model.targets_named(&link.word.text).iter().map(|&id| self.model.target(id));
                let passing = self.logic.any(libraries.filter(|it| passes_it_on(it)).map(Target::cond));
                self.model.entails(target.cond(), self.logic.and(link.word.cond, passing))
            })
    }

    fn link_runtime(&mut self, at: usize) {
        let maker = &self.makers[at];
        if !maker.targets.is_empty() && !maker.targets.iter().any(|target| self.needs_runtime(target)) {
            return;
        }
        let is_separable = maker.properties.iter().any(|(name, _)| *name == "CUDA_RESOLVE_DEVICE_SYMBOLS");
        let launches = |it: &&Target| self.model.cuda_units(it).any(|(_, unit)| unit.device_launch().is_some());
        let device_runtime =
            if is_separable && maker.targets.iter().any(launches) { " CUDA::toolkit cudadevrt" } else { "" };
        let (keyword, libraries) =
            (self.link_keyword(&maker.targets), self.setup.runtime.link.clone() + device_runtime);
        match self.next_link(at, keyword.trim_end()) {
            Some(start) => self.editor.replace(start, format!(" {libraries}")),
            None => {
                let line = format!("target_link_libraries({} {keyword}{libraries})", maker.name);
                self.makers[at].lines.push(line);
            }
        }
        self.makers[at].links_runtime_target = libraries.contains("CUDA::");
        self.setup.needs_toolkit = true;
    }

    /// Where the libraries start in the project's own link of a target, if that follows its maker and has this keyword.
    fn next_link(&self, at: usize, keyword: &str) -> Option<Span> {
        let maker = &self.makers[at];
        let is_setting = |it: &&Command| it.name.starts_with("target_") || it.name.starts_with("set_target_");
        let following = self.files.script_of(maker.site).commands[maker.site.index as usize + 1..].iter();
        let (distance, link) =
            (1..).zip(following.take_while(is_setting)).find(|(_, it)| it.name == "target_link_libraries")?;
        let site = maker.site.with_index(maker.site.index + distance);
        let (start, libraries) = link.arguments.split_at_checked(1 + usize::from(!keyword.is_empty()))?;
        let has_signature = |target: &&Target| {
            target.link_calls.iter().any(|(call, has_keyword)| call.site == site && *has_keyword != keyword.is_empty())
        };
        let is_same = self.files.text(start[0].span) == maker.name
            && start.get(1).is_none_or(|it| self.files.text(it.span) == keyword)
            && !maker.targets.is_empty()
            && maker.targets.iter().all(has_signature);
        (is_same && libraries.iter().any(|it| !self.editor.is_removed(it.content)))
            .then(|| start[start.len() - 1].span.at_end())
    }

    /// FindCUDA gives the toolkit's headers to the whole directory of a target, and to the directories added later.
    fn include_toolkit_headers(&mut self) {
        let model = self.model;
        let linked: Vec<_> = (self.makers.iter().filter(|it| it.links_runtime_target))
            .flat_map(|maker| maker.targets.iter().map(|target| target.id))
            .collect();
        let mut served = BTreeSet::new();
        let may_be_cxx =
            |source: &Source| source.is_host_source() || source.path.is_none() && !source.entry.word.is_users();
        for target in model.targets.iter().filter(|target| {
            self.project.wants_edits
                && target.sources.iter().any(may_be_cxx)
                && !linked.contains(&target.id)
                && (self.setup.runtime.uses_paths || !self.inherits_runtime(target))
        }) {
            let includes = model.entries(target, Setting::Includes);
            let toolkits =
                includes.iter().filter(|it| it.word.is_only(Unknown::Toolkit) && it.word.text.contains("INCLUDE"));
            let (implicit, written): (Vec<_>, Vec<_>) =
                toolkits.partition(|it| self.files.command(it.step.site).name.starts_with("cuda_add"));
            let written = self.logic.any(written.iter().map(|entry| entry.word.cond));
            let mut implicit = implicit
                .into_iter()
                .filter(|it| !model.entails(it.word.cond, written) && !self.uses.is_fallback(it.step.site));
            let is_served = |entry: &Entry| {
                served.iter().any(|&order: &u32| {
                    let step = model.steps[order as usize];
                    step.directory == entry.step.directory && model.entails(entry.step.cond, step.cond)
                })
            };
            if let Some(entry) = implicit.next().filter(|entry| !is_served(entry))
                && model.units(target, may_be_cxx).any(|(_, unit)| !unit.is_plain_cxx())
            {
                served.insert(entry.step.order);
                served.extend(
                    implicit.filter(|it| !model.entails(it.step.cond, entry.step.cond)).map(|it| it.step.order),
                );
            }
        }
        let unrun =
            self.makers.iter().filter(|it| it.kind == MakerKind::Target && !it.has_run() && !it.links_runtime_target);
        for site in served
            .into_iter()
            .map(|order| model.steps[order as usize].site)
            .chain(unrun.map(|it| it.site))
            .collect::<Vec<_>>()
        {
            self.editor.insert_before(site, "include_directories(${CUDAToolkit_INCLUDE_DIRS})");
            self.setup.needs_toolkit = true;
        }
    }

    fn translate_source_formats(&mut self) {
        const FORMAT: &str = "CUDA_SOURCE_PROPERTY_FORMAT";
        let files = self.uses.files.iter().map(|&file| self.files.get(file)).filter(|file| file.text.contains(FORMAT));
        for (site, command) in files.flat_map(|file| file.commands()).filter(|(_, it)| it.name.starts_with("set_")) {
            for pair in command.arguments.windows(2).filter(|pair| self.files.text(pair[0].content) == FORMAT) {
                if let Some(target) = self.compiles_as_cxx(site, FORMAT) {
                    let message =
                        format!("`{}` compiles one of these sources as C++, and would start to use nvcc", target.name);
                    self.block_at(site, message, "give that target a copy of the file, or a file that includes it");
                } else if self.files.text(pair[1].content) == "OBJ" {
                    self.editor.replace(pair[0].span, "LANGUAGE");
                    self.editor.replace(pair[1].span, "CUDA");
                } else if !self.makers.iter().any(|maker| matches!(maker.kind, MakerKind::Module(_)))
                    || self.files.text(pair[1].content) != "PTX"
                {
                    self.block_at(
                        site,
                        "one target makes both objects and other outputs",
                        "compile these sources with `cuda_compile_ptx` or its kin",
                    );
                }
            }
        }
    }

    /// A target that compiles, without FindCUDA, a source whose `property` the command at `site` sets.
    fn compiles_as_cxx(&self, site: Site, property: &str) -> Option<&'a Target> {
        self.model.targets.iter().filter(|it| it.kind != TargetKind::Custom && it.compiles().is_empty()).find(
            |target| {
                let of_sources = &self.model.directory(target.directory()).source_properties;
                target.sources.iter().filter(|source| source.is_host_source()).any(|source| {
                    let own = source.path.as_ref().and_then(|path| of_sources.get(path)?.properties.get(property));
                    own.is_some_and(|it| {
                        it.steps.iter().any(|it| it.site == site && self.logic.overlap(it.cond, source.cond()))
                    })
                })
            },
        )
    }

    /// A `.cu` file in a plain target has not been compiled, and the language would compile it.
    fn keep_ignored_sources(&mut self) {
        let model = self.model;
        let enabled = self.logic.any(self.setup.anchors.iter().map(|anchor| anchor.step.cond));
        let enabled = self.logic.and(enabled, model.machine.has_toolkit);
        let is_enabled = self.setup.needs_language;
        for target in model
            .targets
            .iter()
            .filter(|it| is_enabled && !matches!(it.kind, TargetKind::Custom | TargetKind::Interface))
        {
            let directory = model.directory(target.directory());
            let is_marked = |path: &String| {
                directory.source_properties.get(path).is_some_and(|it| {
                    ["LANGUAGE", "HEADER_FILE_ONLY"].iter().any(|name| it.properties.contains_key(*name))
                })
            };
            let compiled = |path: &String| {
                self.logic.any(target.cuda_sources().filter(|it| it.path.as_ref() == Some(path)).map(|it| it.as_cuda))
            };
            let idle = target.sources.iter().filter(|it| it.as_cuda.is_false() && it.name().ends_with(".cu"));
            let idle = idle.filter_map(|it| {
                it.path.as_ref().filter(|path| {
                    !is_marked(path) && model.can_hold(self.logic.all([it.cond(), enabled, !compiled(path)]))
                })
            });
            let idle: BTreeSet<&String> = idle.collect();
            if idle.is_empty() || !self.is_in_setup_scope(target.step) {
                continue;
            }
            let is_compiled_here = |path: &&String| {
                self.compiles.iter().any(|it| {
                    it.step.directory == target.directory()
                        && self.logic.overlap(it.step.cond, target.step.cond)
                        && it.sources.iter().any(|it| it.path.as_ref() == Some(path))
                })
            };
            match idle.iter().copied().find(is_compiled_here) {
                Some(path) => {
                    let message = format!(
                        "`{}` lists `{}` without compiling it, and would start to",
                        target.name,
                        paths::file_name(path)
                    );
                    self.block_at(target.step.site, message, "remove the file from this target");
                }
                None => {
                    let names: Vec<String> =
                        idle.iter().map(|path| argument(&paths::relative(path, &directory.path))).collect();
                    let code =
                        format!("set_source_files_properties({} PROPERTIES HEADER_FILE_ONLY ON)", names.join(" "));
                    self.editor.insert_after(target.step.site, code);
                }
            }
        }
    }
}
