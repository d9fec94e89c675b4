//! `cuda_add_executable` and `cuda_add_library`, with all that they do unasked.

use super::Plan;
use super::makers::MakerKind;
use super::runtime::KEYWORD;
use crate::catalog::FINDCUDA;
use crate::cuda::SourceKind;
use crate::model::{Cond, Target, TargetKind, is_false_constant};

const SEPARABLE: &str = "CUDA_SEPARABLE_COMPILATION";

impl<'a> Plan<'a> {
    pub(super) fn translate_targets(&mut self) {
        self.translate_separable();
        let has_other_link_flags = self.has_other_link_flags();
        for at in (0..self.makers.len()).filter(|&at| self.makers[at].kind == MakerKind::Target).collect::<Vec<_>>() {
            self.rewrite_call(at);
            self.keep_linker(at, has_other_link_flags);
            self.keep_export_macro(at);
            self.link_runtime(at);
        }
        self.include_toolkit_headers();
        self.include_added_headers();
        self.translate_source_formats();
        self.check_mixed_targets();
        self.check_source_properties();
        self.keep_ignored_sources();
        if self.constant_keyword.is_some() {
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

    /// Whether the C++ linker gets flags that the model lacks.
    fn has_other_link_flags(&self) -> bool {
        FINDCUDA.cxx_linker_settings.iter().any(|word| self.uses.has_text(word))
            || self.model.writes.iter().any(|write| self.is_for_own_build_type(&write.name))
    }

    /// FindCUDA always links with the C++ compiler, and so with its flags.
    fn keep_linker(&mut self, at: usize, has_other_flags: bool) {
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
            let has_link_flags = !target.is_linked_binary().is_false()
                && (has_other_flags || words.iter().any(|it| !it.is_users() && matters(&it.text)));
            !self.model.entails(target.cond(), has(SourceKind::Cxx))
                && target.property("LINKER_LANGUAGE").is_none()
                && (has_link_flags || !target.has_cuda())
        };
        if self.makers[at].targets.iter().any(needs_it) {
            self.makers[at].set("LINKER_LANGUAGE", "CXX");
        }
    }

    /// Anyone may give `-DBUILD_SHARED_LIBS=ON`, whether or not the project offers it.
    pub(super) fn may_be_shared(&self, target: &Target) -> bool {
        let has_type = |id| !self.model.compile(id).keywords.is_empty();
        !target.shared.is_false() || (target.kind == TargetKind::Library && !target.legacy.is_some_and(has_type))
    }

    /// FindCUDA defines `<target>_EXPORTS` in a shared library whatever `DEFINE_SYMBOL` says.
    fn keep_export_macro(&mut self, at: usize) {
        let maker = &self.makers[at];
        let is_renamed =
            |it: &&Target| self.may_be_shared(it) && it.has_cuda() && it.property("DEFINE_SYMBOL").is_some();
        let is_name = |it: &&Target| it.name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
        if maker.targets.iter().any(is_renamed) && maker.targets.iter().all(is_name) {
            let when = match maker.targets.iter().all(|it| it.shared.is_true()) {
                true => "$<COMPILE_LANGUAGE:CUDA>",
                false => "$<AND:$<COMPILE_LANGUAGE:CUDA>,$<STREQUAL:$<TARGET_PROPERTY:TYPE>,SHARED_LIBRARY>>",
            };
            let line = format!("target_compile_definitions({0} PRIVATE $<{when}:{0}_EXPORTS>)", maker.name);
            self.makers[at].lines.push(line);
        }
    }
}
