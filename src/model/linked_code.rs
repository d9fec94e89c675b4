//! What the host linker finds in a program: which sources it takes, and which of their calls nothing defines.
//!
//! This scans every source of the program, so a rule asks only once it has a suspicion.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::*;
use crate::catalog::CMAKE;
use crate::cuda::Symbol;
use crate::files::{SourceFile, side_by_side};

struct Object<'a> {
    target: &'a Target,
    cond: Cond,
    unit: Rc<Unit>,
    /// It is in a static library, from which the linker takes only what something needs.
    is_optional: bool,
}

pub struct LinkedCode<'a> {
    model: &'a Model<'a>,
    objects: Vec<Object<'a>>,
    /// Each source and header, with the places among `objects` of those that hold it.
    files: Vec<(Arc<SourceFile>, Vec<usize>)>,
    /// The places among `files` of those that define each name.
    definers: FxHashMap<SmolStr, Vec<usize>>,
}

pub struct UndefinedCall<'a> {
    pub target: &'a Target,
    pub cond: Cond,
    pub span: Span,
    pub declaration: Symbol,
}

impl Source {
    /// Whether it is code that we do not read: an object file, another language, or a file whose name is not known.
    pub fn may_define_anything(&self) -> bool {
        let extension = self.name().rsplit_once('.').map_or("", |(_, extension)| extension);
        self.object_library().is_none() && (self.path.is_none() || CMAKE.opaque_source_extensions.contains(extension))
    }
}

impl<'a> Model<'a> {
    /// When some code of a process is not in the project's C, C++ and CUDA files.
    fn hidden_code(&self, root: &Target) -> Cond {
        let is_unknown = |source: &&Source| {
            source.may_define_anything()
                || source.object_library().is_some_and(|name| self.targets_named(name).is_empty())
        };
        let in_target = |target: &Target| {
            let sources = target.sources.iter().filter(is_unknown).map(Source::cond);
            let linked = self.links_directly(target, |link| self.may_define_anything(link));
            self.logic.any(sources.chain([linked, target.is_opaque.into()]))
        };
        let by_target = || self.targets.iter().map(self.in_process(in_target)).collect();
        self.logic.or(self.unread_includes(), self.memo.hidden_code.get_or_init(by_target)[root.id.0])
    }

    /// Whether we can read all the code of a process, by default and where `given` holds.
    pub fn is_all_readable(&self, root: &Target, given: Cond) -> bool {
        let may_hold = |cond| self.holds_by_default(self.logic.and(cond, given));
        !may_hold(self.unread_includes()) && !may_hold(self.hidden_code(root))
    }

    /// The code of a process where `given` holds. `None` if some of it cannot be read.
    pub fn linked_code(&'a self, root: &Target, given: Cond) -> Option<LinkedCode<'a>> {
        let logic = &self.logic;
        let members = self.is_all_readable(root, given).then(|| self.process(root))?;
        let is_readable = !self.hidden_code(root);
        let mut objects = Vec::new();
        for Member { target, holder, cond, .. } in members.into_iter().filter(|it| logic.overlap(it.cond, given)) {
            for (source, unit) in self.units(target, |it| it.is_compiled() && logic.overlap(it.cond(), given)) {
                if unit.has_gaps() {
                    return None;
                }
                let cond = logic.all([cond, source.cond(), is_readable]);
                objects.push(Object { target, cond, unit, is_optional: holder.is_linked_binary().is_false() });
            }
        }
        Some(LinkedCode::new(self, objects))
    }
}

impl<'a> LinkedCode<'a> {
    /// A header is gone through once, however many objects include it.
    fn new(model: &'a Model<'a>, objects: Vec<Object<'a>>) -> LinkedCode<'a> {
        let (mut places, mut files) = (FxHashMap::default(), Vec::new());
        for (object, part) in
            objects.iter().enumerate().flat_map(|(at, it)| it.unit.parts.iter().map(move |part| (at, part)))
        {
            let place = *places.entry(Arc::as_ptr(&part.file)).or_insert(files.len());
            if place == files.len() {
                files.push((part.file.clone(), Vec::new()));
            }
            files[place].1.push(object);
        }
        side_by_side(&files, |(file, _)| _ = file.scan());
        let mut definers: FxHashMap<SmolStr, Vec<usize>> = FxHashMap::default();
        for (place, (file, _)) in files.iter().enumerate() {
            for symbol in file.scan().symbols.iter().filter(|symbol| symbol.is_definition) {
                definers.entry(symbol.at.name.clone()).or_default().push(place);
            }
        }
        LinkedCode { model, objects, files, definers }
    }

    /// Whether some source defines a function of that name, or a macro may.
    pub fn defines(&self, name: &str) -> bool {
        self.definers.contains_key(name) || self.files.iter().any(|(file, _)| file.scan().macro_mentions(name))
    }

    /// For each target, the first call of each function that the project declares and the process does not define.
    pub fn undefined_calls(&self) -> Vec<UndefinedCall<'a>> {
        let mut taken: Vec<usize> = (0..self.objects.len()).filter(|&place| !self.objects[place].is_optional).collect();
        let mut is_taken: FxHashSet<usize> = taken.iter().copied().collect();
        let (mut calls, mut seen, mut next) = (Vec::new(), FxHashSet::default(), 0);
        let path = |&place: &usize| self.objects[place].unit.files().next().map(|file| &file.path);
        while let Some(Object { target, cond, unit, .. }) = taken.get(next).map(|&place| &self.objects[place]) {
            for (call, symbol) in
                unit.imports(|_| true).into_iter().filter(|(_, it)| seen.insert((&it.at.name, &it.scope, target.id)))
            {
                let places =
                    self.definers.get(&symbol.at.name).into_iter().flatten().flat_map(|&file| &self.files[file].1);
                match places.clone().next() {
                    // One file may be in several targets that exclude each other. Of two files, either may be taken.
                    Some(first) if places.clone().all(|place| path(place) == path(first)) => {
                        taken.extend(places.filter(|&&place| is_taken.insert(place)));
                    }
                    None if !self.defines(&symbol.at.name) => {
                        let (span, declaration) = (self.model.span_of(call.place), symbol.clone());
                        calls.push(UndefinedCall { target, cond: *cond, span, declaration });
                    }
                    _ => {}
                }
            }
            next += 1;
        }
        calls
    }
}
