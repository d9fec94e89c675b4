//! What a project installs and exports.

use smol_str::SmolStr;

use crate::eval::expand::{after, has};
use crate::eval::{Arg, Evaluator};
use crate::files::paths;
use crate::model::{Cond, Export, PackageFile, TargetId};

fn is_package_file(path: &str) -> bool {
    let name = paths::file_name(path).to_ascii_lowercase();
    name.trim_end_matches(".in").ends_with("config.cmake")
}

impl Evaluator<'_, '_> {
    /// `install()` and `export()`.
    pub(super) fn install(&mut self, args: &[Arg]) {
        let text_after = |keyword| after(args, keyword).map(|arg| SmolStr::new(arg.value.render()));
        let is_keyword = |arg: &&Arg| !arg.word().is_empty() && arg.word().bytes().all(|it| it.is_ascii_uppercase());
        self.note_export_policies(args);
        match args.first().map_or("", Arg::word) {
            "TARGETS" => {
                let named = args[1..].iter().take_while(|arg| !is_keyword(arg) || !self.targets_of(arg).is_empty());
                let targets: Vec<TargetId> = named.flat_map(|arg| self.targets_of(arg)).map(|(id, _)| id).collect();
                match (text_after("EXPORT"), text_after("FILE")) {
                    (Some(set), _) => self.export_sets.entry(set).or_default().extend(&targets),
                    (_, Some(file)) => return self.export(targets, &file),
                    _ => {}
                }
                targets.into_iter().for_each(|id| self.model.targets[id.0].is_installed = true);
            }
            "EXPORT" => {
                let set = text_after("EXPORT").unwrap_or_default();
                let file = text_after("FILE").unwrap_or_else(|| format!("{set}.cmake").into());
                self.export_requests.push((self.model.exports.len(), set));
                self.export(Vec::new(), &file);
            }
            "FILES" => {
                let renamed = text_after("RENAME").is_some_and(|name| is_package_file(&name));
                for path in args[1..].iter().take_while(|arg| !is_keyword(arg)).filter_map(Arg::known) {
                    self.note_package_file(&path, renamed || is_package_file(&path));
                }
            }
            _ => {}
        }
    }

    /// Newer policies refuse to write a file of `export()` twice, or to install it.
    fn note_export_policies(&mut self, args: &[Arg]) {
        let path_of = |arg: &Arg| paths::join(&self.model.directory(self.directory).binary_path, &arg.value.render());
        let is_written =
            |path: &String| self.exported_files.get(path).is_some_and(|&it| self.logic.overlap(it, self.cond));
        if self.files.command(self.site).name == "install" {
            let installs_one = !self.exported_files.is_empty() && args.iter().any(|arg| is_written(&path_of(arg)));
            self.model.policy_signs.extend((installs_one && args[0].word() == "FILES").then_some("installs-export"));
        } else if let Some(path) = after(args, "FILE").map(path_of) {
            self.model.policy_signs.extend((is_written(&path) && !has(args, "APPEND")).then_some("repeated-export"));
            let written = self.exported_files.entry(path).or_insert(Cond::FALSE);
            *written = self.logic.or(*written, self.cond);
        }
    }

    fn export(&mut self, targets: Vec<TargetId>, file: &str) {
        self.model.exports.push(Export { step: self.step(), targets, file_name: paths::file_name(file).into() });
    }

    pub(super) fn configure_file(&mut self, args: &[Arg]) {
        if let [input, output, options @ ..] = args
            && let Some(path) = input.known()
        {
            let template = Some(paths::join(self.source_folder(), &path)).filter(|path| self.is_readable(path));
            self.model.templates.extend(template.filter(|_| !has(options, "COPYONLY")));
            self.note_package_file(&path, is_package_file(&output.value.render()));
        }
    }

    fn note_package_file(&mut self, path: &str, is_package: bool) {
        let (files, path) = (self.files, paths::join(self.source_folder(), path));
        let file = (is_package && self.is_readable(&path)).then(|| files.read(&path).ok()).flatten();
        if let Some(file) = file.filter(|file| self.model.package_files.iter().all(|known| known.file != file.id)) {
            let sites = file.commands().filter(|(_, command)| command.name == "include").map(|(site, _)| site);
            let name = |site| (site, paths::file_name(&self.filled_in(files.argument(site, 0))).to_owned());
            let includes = sites.map(name).collect();
            self.model.package_files.push(PackageFile { file: file.id, includes });
        }
    }

    fn filled_in(&mut self, template: &str) -> String {
        let fill = |(index, part): (usize, &str)| match index % 2 {
            0 => part.to_owned(),
            _ => self.value_of(part).known().filter(|text| !text.is_empty()).map_or(format!("@{part}@"), Into::into),
        };
        template.split('@').enumerate().map(fill).collect()
    }
}
