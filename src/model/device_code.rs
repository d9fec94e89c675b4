//! What a target's device code needs from outside its own file.

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::*;
use crate::cuda::{Symbol, SymbolKind};
use crate::files::SourceFile;

/// A use of a device function, device variable or kernel template that another file defines.
pub struct DeviceReference {
    pub user: TargetId,
    pub cond: Cond,
    pub name: SmolStr,
    pub kind: SymbolKind,
    pub span: Span,
    pub definitions: Vec<Definition>,
}

pub struct Definition {
    pub target: TargetId,
    pub cond: Cond,
    pub path: String,
    pub span: Span,
}

/// The host can launch a plain kernel of another file, so that needs no device link.
fn needs_device_link(symbol: &Symbol) -> bool {
    match symbol.kind {
        SymbolKind::HostFunction => false,
        SymbolKind::Kernel => symbol.is_template,
        _ => true,
    }
}

fn device_symbols(file: &SourceFile) -> impl Iterator<Item = &Symbol> {
    let symbols = if file.outline.may_have_device_code { file.scan().symbols.as_slice() } else { &[] };
    symbols.iter().filter(|symbol| needs_device_link(symbol))
}

impl Model<'_> {
    /// When the target's device code launches a kernel, and one place where it does.
    pub fn device_launch(&self, target: &Target) -> Option<(Cond, Span)> {
        let launching = self.memo.launching_sources.get_or_init(|| {
            let launches = |symbol: &Symbol| !symbol.device_launches.is_empty();
            self.cuda_graph().reaching(|file| {
                file.outline.may_launch && file.outline.may_have_device_code && file.scan().symbols.iter().any(launches)
            })
        });
        let units = self.units(target, |source| !source.as_cuda.is_false() && source.is_among(launching));
        let launches = units.filter_map(|(source, unit)| Some((source.as_cuda, self.span_of(unit.device_launch()?))));
        launches.reduce(|(so_far, first), (cond, _)| (self.logic.or(so_far, cond), first))
    }

    pub fn device_references(&self) -> &[DeviceReference] {
        self.memo.device_references.get_or_init(|| self.find_device_references())
    }

    fn find_device_references(&self) -> Vec<DeviceReference> {
        let sources = self.targets.iter().flat_map(|target| target.cuda_sources().map(move |source| (target, source)));
        let files: Vec<_> =
            sources.filter_map(|(target, it)| Some((target, it, self.source_file(it.path.as_ref()?)?))).collect();
        if files.len() < 2 {
            return Vec::new();
        }
        let mut exported: FxHashMap<&str, Vec<(&Target, &Source, &SourceFile, &Symbol)>> = FxHashMap::default();
        for (target, source, file) in &files {
            for symbol in device_symbols(file).filter(|symbol| symbol.is_exported()) {
                exported.entry(&symbol.at.name).or_default().push((target, source, file, symbol));
            }
        }
        let is_declaration = |symbol: &Symbol| !symbol.is_definition && exported.contains_key(symbol.at.name.as_str());
        let declaring =
            self.cuda_graph().reaching(|file| !exported.is_empty() && device_symbols(file).any(is_declaration));

        let mut references = Vec::new();
        for target in self.cuda_targets() {
            for (source, unit) in self.units(target, |it| !it.as_cuda.is_false() && it.is_among(&declaring)) {
                let imports = unit.imports();
                // Without a device link each file gets a copy of an `extern` variable, which its host code can fill.
                let mut seen: FxHashSet<&str> = (imports.iter())
                    .filter(|(call, symbol)| symbol.kind == SymbolKind::DeviceVariable && !call.on_device)
                    .map(|(_, symbol)| symbol.at.name.as_str())
                    .collect();
                for (call, symbol) in &imports {
                    let name = symbol.at.name.as_str();
                    let is_linked = call.on_device != (symbol.kind == SymbolKind::Kernel) && needs_device_link(symbol);
                    let Some(candidates) = exported.get(name).filter(|_| is_linked && seen.insert(name)) else {
                        continue;
                    };
                    let definitions: Vec<Definition> = (candidates.iter())
                        .filter(|(.., defined)| defined.is_same_as(symbol))
                        .map(|(target, source, file, defined)| Definition {
                            target: target.id,
                            cond: source.as_cuda,
                            path: file.path.clone(),
                            span: self.span_of(Located { path: &file.path, at: &defined.at, certain: true }),
                        })
                        .collect();
                    references.extend((!definitions.is_empty()).then(|| DeviceReference {
                        user: target.id,
                        cond: source.as_cuda,
                        name: name.into(),
                        kind: symbol.kind,
                        span: self.span_of(call.place),
                        definitions,
                    }));
                }
            }
        }
        references
    }
}
