//! Which `.cu` files a program may have been meant to hold. This goes by paths, and keeps the reading small.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::files::paths;
use crate::model::{Cond, Model, Target, TargetKind};
use crate::project::Project;

/// A reason to look at a file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Lead<'a> {
    /// Nothing builds it, and it is in this folder or one below.
    Unbuilt(&'a str),
    /// Some target builds it, and it is in this folder.
    Beside(&'a str),
    /// A library builds it, and its name without the extension is this.
    Library(&'a str),
}

#[derive(Default)]
pub struct CudaFiles<'a> {
    builders: FxHashMap<&'a str, Vec<&'a Target>>,
    by_lead: FxHashMap<Lead<'a>, Vec<&'a str>>,
    in_libraries: Vec<&'a str>,
    /// By target. Many programs hold the same library.
    outlines: Vec<Outline<'a>>,
}

struct Outline<'a> {
    cuda_files: Vec<&'a str>,
    /// The folders of its sources and those above them, where they have files that nothing builds.
    leads: FxHashSet<Lead<'a>>,
}

pub struct Program<'a> {
    pub root: &'a Target,
    /// Its `.cu` files.
    own: FxHashSet<&'a str>,
    leads: FxHashSet<Lead<'a>>,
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
                files.builders.entry(path).or_default().push(target);
            }
        }
        // A folder with a `CMakeLists.txt` that never runs is built some other way.
        let unreached = project.unreached.iter().map(|&file| model.files.get(file).path.as_str());
        let foreign: FxHashSet<&str> =
            unreached.filter(|it| it.ends_with("/CMakeLists.txt")).map(paths::parent).collect();
        let compiled = model.compiles.iter().flat_map(|compile| &compile.sources);
        let compiled: FxHashSet<&str> = compiled.filter_map(|source| source.path.as_deref()).collect();
        let mut has_others = false;
        for path in project.sources.iter().map(String::as_str).filter(is_cuda) {
            let is_foreign = || compiled.contains(path) || paths::ancestors(path).any(|above| foreign.contains(above));
            if files.builders.contains_key(path) || !is_foreign() {
                has_others |= model.targets.len() > 1 || !files.builders.contains_key(path);
                files.in_libraries.extend(files.library_of(path).map(|_| path));
                files.leads_to(path).into_iter().for_each(|lead| files.by_lead.entry(lead).or_default().push(path));
            }
        }
        let outline = |target| {
            let mut folders: Vec<&str> = paths_of(target).map(paths::parent).collect();
            folders.dedup();
            let around = folders.into_iter().flat_map(|folder| paths::ancestors(folder).take(2)).map(Lead::Unbuilt);
            let leads = around.filter(|lead| files.by_lead.contains_key(lead)).collect();
            Outline { cuda_files: paths_of(target).filter(is_cuda).collect(), leads }
        };
        let outlines = has_others.then(|| model.targets.iter().map(outline).collect())?;
        Some(CudaFiles { outlines, ..files })
    }

    fn leads_to<'p>(&self, path: &'p str) -> Vec<Lead<'p>> {
        if !self.builders.contains_key(path) {
            return paths::ancestors(path).skip(1).take(2).map(Lead::Unbuilt).collect();
        }
        let in_library = self.library_of(path).map(|_| Lead::Library(paths::stem(path)));
        in_library.into_iter().chain([Lead::Beside(paths::parent(path))]).collect()
    }

    pub fn library_of(&self, path: &str) -> Option<&'a Target> {
        self.builders.get(path)?.iter().copied().find(|target| target.kind == TargetKind::Library)
    }

    /// A program may lack the files that nothing builds, at most a folder away from its sources; those that others
    /// build beside its own; and those of a library whose header it includes. `None` if we could not tell.
    pub fn program(&self, model: &'a Model, root: &'a Target) -> Option<Program<'a>> {
        let members = model.is_all_readable(root, Cond::TRUE).then(|| model.process(root))?;
        let outlines = || members.iter().map(|member| &self.outlines[member.target.id.0]);
        let own: FxHashSet<&str> = outlines().flat_map(|outline| &outline.cuda_files).copied().collect();
        let mut leads: FxHashSet<Lead> = outlines().flat_map(|outline| &outline.leads).copied().collect();
        leads.insert(Lead::Unbuilt(&model.directory(root.directory()).path));
        // A module may take functions from the program that loads it.
        if root.kind == TargetKind::Executable {
            leads.extend(paths_of(root).map(|path| Lead::Beside(paths::parent(path))));
            let lacks_library = self.in_libraries.iter().any(|path| !own.contains(path));
            for file in paths_of(root).filter(|_| lacks_library).filter_map(|path| model.source_file(path)) {
                for stem in file.outline.includes.iter().map(|include| paths::stem(&include.name)) {
                    leads.extend(
                        self.by_lead.get(&Lead::Library(stem)).map(|files| Lead::Library(paths::stem(files[0]))),
                    );
                }
            }
        }
        Some(Program { root, own, leads })
    }

    /// The files that some program lacks. Each is taken out when it is found, so that no folder is gone through twice.
    pub fn lacked_by_some(&self, programs: &[Program<'a>]) -> FxHashSet<&'a str> {
        let (mut left, mut lacked) = (self.by_lead.clone(), FxHashSet::default());
        for program in programs {
            for lead in &program.leads {
                let files = left.get_mut(lead).into_iter();
                lacked.extend(files.flat_map(|files| files.extract_if(.., |path| !program.own.contains(path))));
            }
        }
        lacked
    }

    pub fn keep_only(&mut self, paths: &FxHashSet<&str>) {
        self.by_lead.values_mut().for_each(|files| files.retain(|path| paths.contains(path)));
    }

    pub fn lacks_any(&self, program: &Program<'a>) -> bool {
        program.leads.iter().filter_map(|lead| self.by_lead.get(lead)).flatten().any(|path| !program.own.contains(path))
    }

    pub fn lacks(&self, program: &Program, path: &str) -> bool {
        !program.own.contains(path) && self.leads_to(path).iter().any(|lead| program.leads.contains(lead))
    }
}
