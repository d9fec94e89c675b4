//! `file()` and the commands on paths.

use smol_str::SmolStr;

use crate::cuda::SourceKind;
use crate::eval::expand::{after, has};
use crate::eval::{Arg, BINARY_ROOT, Evaluator};
use crate::files::paths;
use crate::model::{Cond, Item, Value, is_false_constant};

/// A part of a path, by the names that `get_filename_component` has for them.
fn component(path: &str, mode: &str, base: &str) -> Option<String> {
    let name = path.rsplit(['/', '\\']).next()?;
    let (first_dot, last_dot) = (name.find('.').unwrap_or(name.len()), name.rfind('.').unwrap_or(name.len()));
    Some(match mode {
        "DIRECTORY" | "PATH" => {
            let path = path.replace('\\', "/");
            paths::parent(path.strip_suffix('/').filter(|it| !it.is_empty()).unwrap_or(&path)).to_owned()
        }
        "NAME" => name.to_owned(),
        "EXT" => name[first_dot..].to_owned(),
        "NAME_WE" => name[..first_dot].to_owned(),
        "LAST_EXT" => name[last_dot..].to_owned(),
        "NAME_WLE" => name[..last_dot].to_owned(),
        "ABSOLUTE" | "REALPATH" => paths::join(base, path),
        _ => return None,
    })
}

impl Evaluator<'_, '_> {
    pub(super) fn get_filename_component(&mut self, args: &[Arg]) {
        let [output, path, mode, options @ ..] = args else { return };
        self.output_component(output, &path.value, mode.word(), after(options, "BASE_DIR"));
    }

    fn output_component(&mut self, output: &Arg, path: &Value, mode: &str, base: Option<&Arg>) {
        let base = base.map_or_else(|| self.text(self.source_folder()), |base| base.value.clone());
        self.compute_into(output, &[path, &base], |texts| component(texts[0], mode, texts[1]));
    }

    pub(super) fn cmake_path(&mut self, args: &[Arg]) {
        let [verb, variable, rest @ ..] = args else { return };
        let output = after(rest, "OUTPUT_VARIABLE").unwrap_or(variable);
        let path = self.read_named(&variable.value.render(), variable).value;
        match (verb.word(), rest) {
            ("SET", [.., path]) => self.output(variable, path.value.clone()),
            ("GET", [part, .., output]) => {
                let mode = match (part.word(), has(rest, "LAST_ONLY")) {
                    ("FILENAME", _) => "NAME",
                    ("PARENT_PATH", _) => "DIRECTORY",
                    ("EXTENSION", last_only) => ["EXT", "LAST_EXT"][usize::from(last_only)],
                    ("STEM", last_only) => ["NAME_WE", "NAME_WLE"][usize::from(last_only)],
                    _ => "",
                };
                self.output_component(output, &path, mode, None);
            }
            ("ABSOLUTE_PATH", _) => self.output_component(output, &path, "ABSOLUTE", after(rest, "BASE_DIRECTORY")),
            ("APPEND", _) => {
                let added = rest.iter().take_while(|arg| arg.word() != "OUTPUT_VARIABLE").map(|arg| &arg.value);
                self.compute_into(output, &std::iter::once(&path).chain(added).collect::<Vec<_>>(), |texts| {
                    Some(texts.iter().fold(String::new(), |path, name| paths::join(&path, name)))
                });
            }
            (verb, [.., result])
                if ["IS_", "HAS_", "COMPARE", "CONVERT", "NATIVE"].iter().any(|it| verb.starts_with(it)) =>
            {
                self.output_unknown(result)
            }
            _ => self.output_unknown(output),
        }
    }

    pub(super) fn file(&mut self, args: &[Arg]) {
        let Some((verb, rest)) = args.split_first() else { return };
        match (verb.word(), rest) {
            ("GLOB" | "GLOB_RECURSE", [output, rest @ ..]) => {
                let found = self.glob(rest, verb.word() == "GLOB_RECURSE");
                self.output(output, found);
            }
            ("RELATIVE_PATH", [output, base, path]) => {
                self.compute_into(output, &[&path.value, &base.value], |texts| {
                    Some(paths::relative(texts[0], texts[1]))
                })
            }
            ("TO_CMAKE_PATH" | "TO_NATIVE_PATH", [path, output]) => self.output(output, path.value.clone()),
            ("REAL_PATH", [path, output, options @ ..]) => {
                self.output_component(output, &path.value, "ABSOLUTE", after(options, "BASE_DIRECTORY"))
            }
            ("WRITE" | "APPEND", [path, texts @ ..]) => self.note_written(path, texts),
            (
                "READ" | "STRINGS" | "SIZE" | "TIMESTAMP" | "READ_SYMLINK" | "MD5" | "SHA1" | "SHA256" | "SHA512",
                [_, output, ..],
            ) => self.output_unknown(output),
            ("DOWNLOAD" | "UPLOAD", _) => after(rest, "STATUS").into_iter().for_each(|it| self.output_unknown(it)),
            _ => {}
        }
    }

    fn glob(&mut self, args: &[Arg], recurse: bool) -> Value {
        let base = after(args, "RELATIVE").map(|base| paths::join(self.source_folder(), &base.value.render()));
        let lists_folders = after(args, "LIST_DIRECTORIES").map_or(!recurse, |it| !is_false_constant(it.word()));
        let mut items = Vec::new();
        let mut args = args.iter();
        while let Some(arg) = args.next() {
            match arg.word() {
                "RELATIVE" | "LIST_DIRECTORIES" => drop(args.next()),
                "CONFIGURE_DEPENDS" | "FOLLOW_SYMLINKS" => {}
                _ => {
                    for form in arg.value.forms(self.logic, arg.cond) {
                        let pattern = form.known().map(|pattern| paths::join(self.source_folder(), pattern));
                        let pattern = pattern.filter(|it| self.is_readable(it) && !paths::is_within(it, BINARY_ROOT));
                        let Some(pattern) = pattern else {
                            items.push(Item { value: self.unknown(form.text), cond: form.cond });
                            continue;
                        };
                        let found = self.files.glob(&pattern, recurse).into_iter();
                        let found = found.filter(|path| lists_folders || recurse || self.files.is_file(path));
                        let spelt =
                            found.map(|path| base.as_ref().map(|base| paths::relative(&path, base)).unwrap_or(path));
                        items.extend(spelt.map(|path| Item { value: Value::derived(path, arg.span), cond: form.cond }));
                    }
                }
            }
        }
        Value::list(self.logic, items)
    }

    pub(super) fn aux_source_directory(&mut self, args: &[Arg]) {
        let [folder, output] = args else { return };
        let path = folder.known().map(|folder| paths::join(self.source_folder(), &folder));
        let values: Vec<Value> = match path.filter(|path| self.is_readable(path)) {
            Some(path) => {
                let is_source = |name: &&SmolStr| SourceKind::of(name).is_some_and(|it| it != SourceKind::Header);
                let spelt = |name| Value::derived(format!("{}/{name}", folder.value.render()), folder.span);
                self.files.names_in(&path).iter().filter(is_source).map(spelt).collect()
            }
            None => vec![self.unknown(output.value.render())],
        };
        let found: Vec<Arg> = values.into_iter().map(|value| Arg { value, cond: Cond::TRUE, ..*folder }).collect();
        self.for_each_name(output, |this, name| this.append_items(name, &found));
    }
}
