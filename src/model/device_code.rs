//! What a target's device code needs from outside its own file.

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::*;
use crate::cuda::{Symbol, SymbolKind};
use crate::files::SourceFile;

/// A use of a device function, device variable or kernel template that another file defines.
pub struct DeviceReference {
    pub user: TargetId,
    /// A binary that holds the user's code, or the user itself if there is none.
    pub binary: TargetId,
    pub cond: Cond,
    pub name: SmolStr,
    pub kind: SymbolKind,
    pub span: Span,
    /// Those that are in the same process.
    pub definitions: Vec<Definition>,
}

#[derive(Clone)]
pub struct Definition {
    pub target: TargetId,
    pub path: String,
    pub span: Span,
    pub cond: Cond,
    /// When it is on the link line of the binary, and not behind the edge of a shared library.
    pub in_reach: Cond,
}

/// The host can launch a plain kernel of another file, so that needs no device link.
fn needs_device_link(symbol: &Symbol) -> bool {
    match symbol.kind {
        SymbolKind::HostFunction => false,
        SymbolKind::Kernel => symbol.is_template,
        _ => true,
    }
}

type SourcesByName<'a> = FxHashMap<SmolStr, Vec<(&'a Target, &'a Source)>>;

impl Model<'_> {
    /// When the target's device code launches a kernel, and one place where it does.
    pub fn device_launch(&self, target: &Target) -> Option<(Cond, Span)> {
        if !target.has_cuda() {
            return None;
        }
        let launching = self.memo.launching_sources.get_or_init(|| {
            let launches = |symbol: &Symbol| !symbol.device_launches.is_empty();
            let graph = self.cuda_graph();
            graph.reaching(|file| file.outline.may_launch_on_device && file.scan().symbols.iter().any(launches))
        });
        self.memo.launches.get_or(target.id, || {
            let units = self.units(target, |source| !source.as_cuda.is_false() && source.is_among(launching));
            let launches = units.filter_map(|(it, unit)| Some((it.as_cuda, self.span_of(unit.device_launch()?))));
            launches.reduce(|(so_far, first), (cond, _)| (self.logic.or(so_far, cond), first))
        })
    }

    pub fn device_references(&self) -> &[DeviceReference] {
        self.memo.device_references.get_or_init(|| self.place_in_binaries(self.references_between_files()))
    }

    /// The CUDA sources that may define each device symbol that some file only declares.
    fn possible_definers(&self) -> SourcesByName<'_> {
        let mut definers = SourcesByName::default();
        let sources = || self.targets.iter().flat_map(|target| target.cuda_sources().map(move |it| (target, it)));
        if sources().nth(1).is_none() {
            return definers;
        }
        let files = self.cuda_graph().files();
        let declared: FxHashSet<&SmolStr> = files.flat_map(|file| &file.outline.device_declarations).collect();
        for (target, source) in sources().filter(|_| !declared.is_empty()) {
            let Some(file) = source.path.as_ref().and_then(|path| self.source_file(path)) else { continue };
            if file.outline.device_names.iter().any(|name| declared.contains(name)) {
                let exported = file.scan().symbols.iter().filter(|it| it.is_exported() && needs_device_link(it));
                let names: FxHashSet<&SmolStr> = exported.map(|it| &it.at.name).collect();
                for &name in names.intersection(&declared) {
                    definers.entry(name.clone()).or_default().push((target, source));
                }
            }
        }
        definers
    }

    /// With the definitions of all targets, linked or not.
    fn references_between_files(&self) -> Vec<DeviceReference> {
        let definers = self.possible_definers();
        if definers.is_empty() {
            return Vec::new();
        }
        let graph = self.cuda_graph();
        // Header-only libraries declare what they go on to define, under names that sources define for themselves.
        let imports_from = |file: &SourceFile, declared: &Symbol| {
            let mut sources = definers.get(&declared.at.name).into_iter().flatten();
            !declared.is_definition
                && sources.any(|(target, source)| self.definition(target, source, declared).is_some())
                && !file.scan().symbols.iter().any(|it| it.is_definition && it.at.name == declared.at.name)
        };
        let declaring = graph.reaching(|file| {
            file.outline.device_declarations.iter().any(|it| definers.contains_key(it))
                && file.scan().symbols.iter().any(|declared| imports_from(file, declared))
        });
        let mut references = Vec::new();
        for target in self.cuda_targets().filter(|target| !self.compiles_to_images(target)) {
            for (source, unit) in self.units(target, |it| !it.as_cuda.is_false() && it.is_among(&declaring)) {
                let imports = unit.imports(|name| definers.contains_key(name));
                // Without a device link each file gets a copy of an `extern` variable, which its host code can fill.
                let mut seen: FxHashSet<&str> = (imports.iter())
                    .filter(|(call, symbol)| symbol.kind == SymbolKind::DeviceVariable && !call.on_device)
                    .map(|(_, symbol)| symbol.at.name.as_str())
                    .collect();
                for (call, symbol) in &imports {
                    let name = symbol.at.name.as_str();
                    let is_linked = call.on_device != (symbol.kind == SymbolKind::Kernel) && needs_device_link(symbol);
                    let Some(candidates) = definers.get(name).filter(|_| is_linked && seen.insert(name)) else {
                        continue;
                    };
                    references.push(DeviceReference {
                        user: target.id,
                        binary: target.id,
                        cond: source.as_cuda,
                        name: name.into(),
                        kind: symbol.kind,
                        span: self.span_of(call.place),
                        definitions: candidates.iter().filter_map(|it| self.definition(it.0, it.1, symbol)).collect(),
                    });
                }
            }
        }
        references
    }

    fn definition(&self, target: &Target, source: &Source, declared: &Symbol) -> Option<Definition> {
        let file = self.source_file(source.path.as_ref()?)?;
        let defined = file.scan().symbols.iter().find(|it| it.is_exported() && it.is_same_as(declared))?;
        let span = self.span_of(Located { path: &file.path, at: &defined.at, certain: true });
        let cond = source.as_cuda;
        Some(Definition { target: target.id, path: file.path.clone(), span, cond, in_reach: cond })
    }

    /// Repeats each reference for the binaries that hold it, and keeps the definitions that are linked with them.
    fn place_in_binaries(&self, references: Vec<DeviceReference>) -> Vec<DeviceReference> {
        let mut by_user: FxHashMap<TargetId, Vec<DeviceReference>> = FxHashMap::default();
        references.into_iter().for_each(|reference| by_user.entry(reference.user).or_default().push(reference));
        let conds = |members: Vec<Member>| {
            let mut conds: FxHashMap<TargetId, Cond> = FxHashMap::default();
            for Member { target, cond, .. } in members {
                conds.entry(target.id).and_modify(|so_far| *so_far = self.logic.or(*so_far, cond)).or_insert(cond);
            }
            conds
        };
        let (mut placed, mut held) = (Vec::new(), FxHashSet::default());
        let mut place = |top: &Target, held: &mut FxHashSet<TargetId>| {
            let process = conds(self.process(top));
            let parts = self.parts(top);
            let inner =
                parts[1..].iter().map(|it| self.target(it.target)).filter(|it| !it.is_linked_binary().is_false());
            for binary in std::iter::once(top).chain(inner) {
                let line = conds(self.link_line(binary));
                for member in self.members(binary) {
                    held.insert(member.target.id);
                    let references = by_user.get(&member.target.id).into_iter().flatten();
                    placed.extend(references.filter_map(|it| self.placed(it, binary, member.cond, &process, &line)));
                }
            }
        };
        if !by_user.is_empty() {
            self.to_judge(self.roots()).for_each(|root| place(root, &mut held));
        }
        for user in self.to_judge(self.targets.iter().rev()).filter(|target| by_user.contains_key(&target.id)) {
            if !held.contains(&user.id) {
                place(user, &mut held);
            }
        }
        placed
    }

    fn placed(
        &self,
        reference: &DeviceReference,
        binary: &Target,
        given: Cond,
        process: &FxHashMap<TargetId, Cond>,
        line: &FxHashMap<TargetId, Cond>,
    ) -> Option<DeviceReference> {
        let linked = |definition: &Definition| {
            let cond = self.logic.and(definition.cond, *process.get(&definition.target)?);
            let in_reach = self.logic.and(cond, line.get(&definition.target).copied().unwrap_or(Cond::FALSE));
            Some(Definition { cond, in_reach, ..definition.clone() })
        };
        let definitions: Vec<Definition> = reference.definitions.iter().filter_map(linked).collect();
        let (cond, name) = (self.logic.and(reference.cond, given), reference.name.clone());
        (!definitions.is_empty()).then_some(DeviceReference {
            binary: binary.id,
            cond,
            name,
            definitions,
            ..*reference
        })
    }
}
