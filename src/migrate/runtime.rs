//! The CUDA runtime: which one FindCUDA links, and the targets that need a link in its place.

use std::collections::BTreeSet;

use super::Plan;
use crate::catalog::TOOLKITS;
use crate::model::{Entry, Model, Package, Search, Setting, Source, Target, TargetId, TargetKind};
use crate::syntax::{Command, Site, Span};

pub const LIBRARIES: &str = "CUDA_LIBRARIES";
const STATIC_OPTION: &str = "CUDA_USE_STATIC_CUDA_RUNTIME";
const STATIC_BY_PATH: &str =
    "${CUDA_cudart_static_LIBRARY} ${CMAKE_THREAD_LIBS_INIT} ${CMAKE_DL_LIBS} $<$<PLATFORM_ID:Linux>:rt>";

#[derive(Default)]
pub struct Runtime {
    /// What a target links to get it.
    pub link: String,
    pub is_shared: bool,
    /// The project asks a target for its links, which would lack one that the language adds.
    pub is_read_back: bool,
    /// `CUDA_LIBRARIES` lives on as the project's own variable.
    pub is_variable: bool,
    /// Libraries are linked by their paths, since exported targets have no package file to find `CUDA::` names with.
    pub uses_paths: bool,
    /// The libraries that are linked in a directory without the language, which adds no runtime there.
    linked_outside: BTreeSet<TargetId>,
}

pub const KEYWORD: &str = "CUDA_LINK_LIBRARIES_KEYWORD";

pub fn constant_keyword(model: &Model) -> Option<String> {
    let keywords: BTreeSet<_> =
        model.compiles.iter().map(|it| it.link_keyword.known().map(|it| it.into_owned())).collect();
    if keywords.len() > 1 { None } else { keywords.into_iter().next().unwrap_or(Some(String::new())) }
}

impl<'a> Plan<'a> {
    pub(super) fn translate_runtime(&mut self) {
        let model = self.model;
        let searches = || model.searches_for(Package::FindCuda);
        let is_static = searches().all(|search| model.entails(search.step.cond, search.static_runtime));
        let is_shared = !is_static && searches().all(|search| model.entails(search.step.cond, !search.static_runtime));
        let uses_paths = self.exports_without_package_file();
        let is_taken_apart = self.uses.mentions_of(LIBRARIES).any(|mention| self.needs_paths(mention));
        let (static_link, shared_link) = if uses_paths || is_taken_apart {
            (STATIC_BY_PATH, "${CUDA_cudart_LIBRARY}")
        } else {
            ("CUDA::cudart_static", "CUDA::cudart")
        };
        let is_changed = self.uses.writes_of(LIBRARIES).next().is_some() || is_taken_apart;
        let may_be_empty = self.uses.mentions_of(LIBRARIES).any(|it| self.may_lack_toolkit(it) && self.is_linked(it));
        let is_variable = is_changed || may_be_empty || (!is_static && !is_shared) || (uses_paths && is_static);
        let link = if is_variable {
            "${CUDA_LIBRARIES}"
        } else if is_shared {
            shared_link
        } else {
            static_link
        };
        let is_read_back = model.reads_property("LINK_LIBRARIES");
        let outside = model.targets.iter().filter(|target| !self.is_in_setup_scope(target.step));
        let linked_outside = outside.flat_map(|it| model.parts(it).to_vec()).map(|part| part.target).collect();
        self.setup.runtime =
            Runtime { link: link.to_owned(), is_shared, is_read_back, is_variable, uses_paths, linked_outside };

        let choose_shared = "set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)";
        if is_static || is_shared {
            let definition = format!("set({LIBRARIES} {})", if is_shared { shared_link } else { static_link });
            self.setup.definitions.extend(is_variable.then(|| (LIBRARIES.to_owned(), definition)));
            self.setup
                .after_enabling
                .extend((is_shared && self.setup.needs_language).then(|| choose_shared.to_owned()));
            if is_shared
                && self.uses.writes_of(STATIC_OPTION).any(|site| self.assignment(site).is_none_or(|it| it.is_default))
            {
                self.note(format!("{STATIC_OPTION} is gone; the project links the shared runtime, its default."));
            }
            self.drop_input(STATIC_OPTION);
        } else {
            let definition = format!(
                "if({STATIC_OPTION} OR NOT DEFINED {STATIC_OPTION})\n  set({LIBRARIES} {static_link})\n\
                 else()\n  {choose_shared}\n  set({LIBRARIES} {shared_link})\nendif()"
            );
            self.setup.definitions.push((LIBRARIES.to_owned(), definition));
        }
        self.setup.needs_toolkit |= is_variable;
    }

    /// Whether a search may choose another runtime than the first one.
    pub(super) fn chooses_another_runtime(&self, site: Site) -> bool {
        let differs = |search: &&Search| {
            let first = self.searches[0];
            let same = self.logic.choose(search.static_runtime, first.static_runtime, !first.static_runtime);
            !self.model.entails(self.logic.and(search.step.cond, first.step.cond), same)
        };
        self.searches.iter().filter(|search| search.step.site == site).any(differs)
    }

    /// What a new link of these targets starts with, so that it has the signature of the others.
    pub(super) fn link_keyword(&self, targets: &[&Target]) -> String {
        let is_own = |site| !self.files.command(site).name.starts_with("cuda_");
        let mut calls = targets.iter().flat_map(|it| &it.link_calls).filter(|(call, _)| is_own(call.site)).peekable();
        match self.constant_keyword.clone() {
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
        // FindCUDA's link may reach those who link a library, where the project's own is private.
        let is_passed_on =
            target.kind != TargetKind::Executable && links.iter().any(|it| it.step == target.step && it.is_passed_on);
        let is_enough = |link: &Entry| {
            link.is_own && (link.is_passed_on || !is_passed_on) && model.entails(target.cond(), link.word.cond)
        };
        if links.iter().filter(is_written).any(is_enough) && (!links_shared || is_first) {
            return false;
        }
        let leaves_scope = || {
            target.is_installed || self.is_exported(target) || self.setup.runtime.linked_outside.contains(&target.id)
        };
        links_shared
            || self.setup.runtime.is_variable
            || self.setup.runtime.is_read_back
            || (!model.entails(target.cond(), model.compiles_cuda(target)) && !self.inherits_runtime(target))
            || (target.kind == TargetKind::Library && (!target.shared.is_false() || leaves_scope()))
            || (self.may_be_shared(target) && self.project.wants_edits && self.serves_runtime_to_cxx(target))
    }

    /// Whether a plain target links the library, and has C++ sources that may call the runtime themselves.
    fn serves_runtime_to_cxx(&self, library: &Target) -> bool {
        let model = self.model;
        let links_it =
            |it: &&Target| it.legacy.is_none() && model.parts(it).iter().any(|part| part.target == library.id);
        model.binaries().filter(links_it).any(|binary| {
            model.units(binary, Source::is_host_source).any(|(_, unit)| {
                unit.outside_includes().any(|include| TOOLKITS.library_of_header(&include.at.name).is_some())
            })
        })
    }

    /// Whether a program always links a library of ours that passes the runtime on.
    pub(super) fn inherits_runtime(&self, target: &Target) -> bool {
        let passes_it_on = |library: &Target| {
            library.legacy.is_some() && library.kind == TargetKind::Library && self.needs_runtime(library)
        };
        let mut links = target.settings.get(Setting::Links).iter();
        target.kind == TargetKind::Executable
            && self.constant_keyword.as_ref().is_some_and(|keyword| keyword != "PRIVATE")
            && links.any(|link| {
                let libraries = self.model.targets_named(&link.word.text).iter().map(|&id| self.model.target(id));
                let passing = self.logic.any(libraries.filter(|it| passes_it_on(it)).map(Target::cond));
                self.model.entails(target.cond(), self.logic.and(link.word.cond, passing))
            })
    }

    pub(super) fn link_runtime(&mut self, at: usize) {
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
            Some(start) if self.is_followed_by(start, &libraries) => {}
            Some(start) => self.editor.replace(start, format!(" {libraries}")),
            None => {
                let line = format!("target_link_libraries({} {keyword}{libraries})", maker.name);
                self.makers[at].lines.push(line);
            }
        }
        self.makers[at].links_runtime_target = libraries.contains("CUDA::");
        self.setup.needs_toolkit = true;
    }

    /// Whether the argument after `place`, as it is now, is `text`.
    fn is_followed_by(&self, place: Span, text: &str) -> bool {
        let arguments = self.files.site_at(place).map_or(&[][..], |site| &self.files.command(site).arguments);
        arguments
            .iter()
            .find(|it| it.span.start >= place.end)
            .is_some_and(|it| self.editor.current_text(it.span) == text)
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
}
