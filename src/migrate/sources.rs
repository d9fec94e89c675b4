//! Which sources nvcc compiles. FindCUDA and the language go by different signs.

use std::collections::BTreeSet;

use super::Plan;
use super::makers::MakerKind;
use crate::files::paths;
use crate::finding::argument;
use crate::model::{Source, Target, TargetKind};
use crate::syntax::Site;

const FORMAT: &str = "CUDA_SOURCE_PROPERTY_FORMAT";

impl<'a> Plan<'a> {
    pub(super) fn translate_source_formats(&mut self) {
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

    /// What is set for the sources that FindCUDA has compiled would reach the others too.
    pub(super) fn check_mixed_targets(&mut self) {
        for target in self.cuda_makers().into_iter().flat_map(|at| self.makers[at].targets.clone()).collect::<Vec<_>>()
        {
            let is_native = |source: &&Source| source.compile.is_none() && self.model.can_hold(source.as_cuda);
            if let Some(source) = target.cuda_sources().find(is_native) {
                let message = format!(
                    "the language compiles `{}`, which would start to get FindCUDA's settings for `{}`",
                    source.name(),
                    target.name
                );
                self.block(
                    source.entry.argument,
                    message,
                    "give it to FindCUDA with the other sources, or to a target of its own",
                );
            }
        }
    }

    /// FindCUDA reads a source's properties at its call, and no `LANGUAGE`. The language reads them at the end.
    pub(super) fn check_source_properties(&mut self) {
        let model = self.model;
        for target in self.makers.iter().flat_map(|maker| maker.targets.clone()).collect::<Vec<_>>() {
            let is_on = |source: &Source, name| model.source_property_is_on(target.directory(), source, name);
            let will_compile = |source: &Source| {
                let by_format =
                    self.logic.all([source.cond(), is_on(source, FORMAT), !is_on(source, "HEADER_FILE_ONLY")]);
                self.logic.or(by_format, model.language_takes(target.directory(), source))
            };
            let is_lost =
                |source: &Source| source.compile.is_some() && !model.entails(source.as_cuda, will_compile(source));
            let is_gained = |source: &Source| {
                let compiled = target.cuda_sources().filter(|it| it.path == source.path).map(|it| it.as_cuda);
                !is_on(source, FORMAT).is_false() && !model.entails(will_compile(source), self.logic.any(compiled))
            };
            if let Some(source) = target.sources.iter().find(|source| is_lost(source) || is_gained(source)) {
                let message = format!("the properties of `{}` would change whether nvcc compiles it", source.name());
                self.block(source.entry.argument, message, "remove its `LANGUAGE`, `HEADER_FILE_ONLY` or late format");
            }
        }
    }

    /// A `.cu` file in a plain target has not been compiled, and the language would compile it.
    pub(super) fn keep_ignored_sources(&mut self) {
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
                        && it.sources.iter().any(|it| it.compile.is_some() && it.path.as_ref() == Some(path))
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
