//! What the code of a translation unit really uses. The compiler drops the templates, inline functions and device
//! functions that nothing calls, and with them all that they name.

use rustc_hash::{FxHashMap, FxHashSet};

use super::sources::Part;
use super::{Located, Unit};
use crate::cuda::{Symbol, SymbolKind, Use};

/// A name in code that is surely compiled.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub place: Located<'a>,
    pub used: &'a Use,
    pub on_device: bool,
}

impl Call<'_> {
    /// Whether it has the form of a use of `symbol`, whose name it is.
    pub fn fits(&self, symbol: &Symbol) -> bool {
        let is_right_side = match symbol.kind {
            SymbolKind::HostFunction => !self.on_device,
            SymbolKind::DeviceFunction => self.on_device,
            SymbolKind::SharedFunction | SymbolKind::Kernel | SymbolKind::DeviceVariable => true,
        };
        let is_constructor = symbol.at.name == symbol.scope;
        let is_right_form = self.used.is_call || is_constructor || symbol.kind == SymbolKind::DeviceVariable;
        is_right_side && is_right_form
    }
}

/// A function as it is compiled for the device or for the host.
struct Body<'a> {
    part: &'a Part,
    function: &'a Symbol,
    on_device: bool,
}

impl<'a> Body<'a> {
    fn calls(&self) -> impl Iterator<Item = Call<'a>> + use<'a> {
        let Body { part, function, on_device } = *self;
        let uses = function.uses.iter().filter(move |used| if on_device { used.on_device } else { used.on_host });
        uses.map(move |used| Call { place: part.locate(&used.at), used, on_device })
    }
}

impl Unit {
    fn compiled_bodies(&self) -> Vec<Body<'_>> {
        self.scan_ahead();
        let mut bodies = Vec::new();
        let mut on_demand: FxHashMap<&str, Vec<(&Part, &Symbol)>> = FxHashMap::default();
        for part in self.parts.iter().filter(|part| part.certain) {
            for function in part.file.scan().symbols.iter().filter(|symbol| !symbol.uses.is_empty()) {
                let is_always_compiled = !function.is_template
                    && match function.kind {
                        SymbolKind::Kernel => true,
                        SymbolKind::HostFunction => !function.is_local,
                        _ => false,
                    };
                if is_always_compiled {
                    bodies.push(Body { part, function, on_device: function.kind == SymbolKind::Kernel });
                } else {
                    on_demand.entry(&function.at.name).or_default().push((part, function));
                }
            }
        }
        let mut seen = FxHashSet::default();
        let mut next = 0;
        while let Some(body) = bodies.get(next) {
            for call in body.calls() {
                // With overloads we cannot tell which one is compiled.
                if let Some(&[(part, function)]) = on_demand.get(call.used.at.name.as_str()).map(Vec::as_slice)
                    && call.fits(function)
                {
                    let on_device = call.on_device || function.kind == SymbolKind::Kernel;
                    let is_new = seen.insert((&function.at.name, on_device));
                    bodies.extend(is_new.then_some(Body { part, function, on_device }));
                }
            }
            next += 1;
        }
        bodies
    }

    pub fn calls(&self) -> Vec<Call<'_>> {
        self.compiled_bodies().iter().flat_map(Body::calls).collect()
    }

    /// The `#pragma omp` lines in code that is compiled for the host.
    pub fn openmp_pragmas(&self) -> Vec<Located<'_>> {
        if self.parts.iter().all(|part| !part.certain || part.file.outline.openmp.is_empty()) {
            return Vec::new();
        }
        let bodies = self.compiled_bodies().into_iter().filter(|body| !body.on_device);
        let pragmas = bodies.flat_map(|Body { part, function, .. }| {
            let all = &part.file.outline.openmp;
            let inside = all[all.partition_point(|it| it.offset < function.body.start)..].iter();
            inside.take_while(|it| it.offset < function.body.end).map(|it| part.locate(it))
        });
        pragmas.collect()
    }

    /// The calls of what the unit declares and surely does not define, each with its declaration. Only the names that
    /// pass `is_wanted` are looked for.
    pub fn imports(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<(Call<'_>, &Symbol)> {
        let mut declared: FxHashMap<&str, Vec<&Symbol>> = FxHashMap::default();
        let mut defined = Vec::new();
        for (_, symbol) in self.symbols().filter(|(_, symbol)| is_wanted(&symbol.at.name)) {
            if symbol.is_definition {
                defined.push(symbol.at.name.as_str());
            // What is static and looks like a declaration is a variable with its constructor's arguments.
            } else if symbol.is_member || !symbol.is_local {
                declared.entry(&symbol.at.name).or_default().push(symbol);
            }
        }
        defined.into_iter().for_each(|name| drop(declared.remove(name)));
        if declared.is_empty() {
            return Vec::new();
        }
        let calls = self.calls();
        let named: FxHashSet<&str> = calls.iter().map(|call| call.used.at.name.as_str()).collect();
        let members = self.parts.iter().take(1).flat_map(|part| &part.file.scan().symbols);
        let own_scopes: FxHashSet<&str> = members.map(|symbol| symbol.scope.as_str()).collect();
        // `items.size()` is a call of `Grid::size` only where there is a `Grid`.
        let is_in_reach = |call: &Call, symbol: &Symbol| match symbol.scope.as_str() {
            class if symbol.is_member => {
                named.contains(class) || (own_scopes.contains(class) && !call.used.is_of_object)
            }
            _ => !call.used.is_of_object,
        };
        let declaration = |call: &Call| {
            let candidates = declared.get(call.used.at.name.as_str())?;
            let mut fitting = candidates.iter().filter(|symbol| call.fits(symbol) && is_in_reach(call, symbol));
            let first = *fitting.next()?;
            (fitting.all(|other| other.is_same_as(first)) && !self.macro_mentions(&first.at.name)).then_some(first)
        };
        calls.iter().filter_map(|call| Some((*call, declaration(call)?))).collect()
    }

    /// A launch from device code that is surely compiled.
    pub fn device_launch(&self) -> Option<Located<'_>> {
        let launching = self.parts.iter().filter(|part| part.certain && part.file.outline.may_launch_on_device);
        let mut has_template = false;
        for part in launching {
            for function in &part.file.scan().symbols {
                match function.device_launches.iter().find(|launch| launch.certain) {
                    Some(_) if function.is_template => has_template = true,
                    Some(launch) => return Some(part.locate(launch)),
                    None => {}
                }
            }
        }
        // nvcc refuses a launch even in a function that nothing calls, but not in a template that nothing uses.
        let bodies = if has_template { self.compiled_bodies() } else { Vec::new() };
        bodies.iter().filter(|body| body.on_device).find_map(|body| {
            body.function.device_launches.iter().find(|launch| launch.certain).map(|launch| body.part.locate(launch))
        })
    }
}
