//! Which `.cu` files a program may have been meant to hold. This goes by paths, and keeps the reading small.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::files::paths;
use crate::model::{Cond, Model, Target, TargetKind};
use crate::project::Project;

type ByName<'a> = FxHashMap<&'a str, Vec<&'a str>>;

#[derive(Default)]
pub struct CudaFiles<'a> {
    builders: FxHashMap<&'a str, Vec<&'a Target>>,
    built_by_folder: ByName<'a>,
    in_library_by_stem: ByName<'a>,
    /// The files that nothing builds, under their folder and under the one above it.
    unbuilt_by_folder: ByName<'a>,
}

fn paths_of(target: &Target) -> impl Iterator<Item = &str> {
    target.sources.iter().filter_map(|source| source.path.as_deref())
}

impl<'a> CudaFiles<'a> {
    /// `None` if no program can lack one.
    pub fn of(project: &'a Project) -> Option<CudaFiles<'a>> {
        let model = project.model;
        let is_cuda = |path: &&str| path.ends_with(".cu");
        let mut files = CudaFiles::default();
        for target in &model.targets {
            for path in paths_of(target).filter(is_cuda) {
                let builders = files.builders.entry(path).or_default();
                if builders.is_empty() {
                    files.built_by_folder.entry(paths::parent(path)).or_default().push(path);
                }
                if target.kind == TargetKind::Library {
                    files.in_library_by_stem.entry(paths::stem(path)).or_default().push(path);
                }
                builders.push(target);
            }
        }
        // A folder with a `CMakeLists.txt` that never runs is built some other way.
        let unreached = project.unreached.iter().map(|&file| model.files.get(file).path.as_str());
        let foreign: FxHashSet<&str> =
            unreached.filter(|it| it.ends_with("/CMakeLists.txt")).map(paths::parent).collect();
        let compiled = model.compiles.iter().flat_map(|compile| &compile.sources);
        let compiled: FxHashSet<&str> = compiled.filter_map(|source| source.path.as_deref()).collect();
        for path in project.sources.iter().map(String::as_str).filter(is_cuda) {
            let is_built = files.builders.contains_key(path) || compiled.contains(path);
            if !is_built && !paths::ancestors(path).any(|above| foreign.contains(above)) {
                paths::ancestors(path)
                    .skip(1)
                    .take(2)
                    .for_each(|it| files.unbuilt_by_folder.entry(it).or_default().push(path));
            }
        }
        let has_others = !files.builders.is_empty() && model.targets.len() > 1;
        (has_others || !files.unbuilt_by_folder.is_empty()).then_some(files)
    }

    pub fn library_of(&self, path: &str) -> Option<&'a Target> {
        self.builders.get(path)?.iter().copied().find(|target| target.kind == TargetKind::Library)
    }

    /// The files that are not in the process: those that nothing builds, at most a folder away from its sources; those
    /// that others build beside the program's own; and those of a library whose header the program includes.
    pub fn lacked_by(&self, model: &Model, root: &Target) -> FxHashSet<&'a str> {
        if !model.is_all_readable(root, Cond::TRUE) {
            return FxHashSet::default();
        }
        let members = model.process(root);
        let own: FxHashSet<&str> = members.iter().flat_map(|member| paths_of(member.target)).collect();
        let listed = own.iter().flat_map(|path| paths::ancestors(path).skip(1).take(2));
        let around: FxHashSet<&str> = listed.chain([model.directory(root.directory()).path.as_str()]).collect();
        let mut lacked: FxHashSet<&str> =
            around.iter().filter_map(|it| self.unbuilt_by_folder.get(it)).flatten().copied().collect();
        // A module may take functions from the program that loads it.
        if root.kind == TargetKind::Executable {
            let folders: FxHashSet<&str> = paths_of(root).map(paths::parent).collect();
            lacked.extend(folders.iter().filter_map(|it| self.built_by_folder.get(it)).flatten());
            let lacks_library = self.in_library_by_stem.values().flatten().any(|path| !own.contains(path));
            for file in paths_of(root).filter(|_| lacks_library).filter_map(|path| model.source_file(path)) {
                let headers = file.outline.includes.iter().map(|include| paths::stem(&include.name));
                lacked.extend(headers.filter_map(|stem| self.in_library_by_stem.get(stem)).flatten());
            }
        }
        lacked.retain(|path| !own.contains(path));
        lacked
    }
}
