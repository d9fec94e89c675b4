//! The cache entries of `CMakePresets.json`. Each preset is one way to configure, beside using none.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::Evaluator;
use super::scope::Binding;
use crate::files::{File, paths};
use crate::model::{AtomKind, Cond, Piece, PieceKind, Unknown, Value};
use crate::syntax::Span;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Presets<'a> {
    #[serde(borrow, default)]
    configure_presets: Vec<Preset<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Preset<'a> {
    name: String,
    #[serde(default)]
    hidden: bool,
    /// One name or several.
    #[serde(default)]
    inherits: serde_json::Value,
    #[serde(borrow, default)]
    cache_variables: BTreeMap<String, &'a RawValue>,
}

#[derive(Deserialize)]
struct Typed<'a> {
    #[serde(borrow)]
    value: &'a RawValue,
}

impl<'a> Presets<'a> {
    /// A preset's own entries, and those that it inherits.
    fn variables<'p>(&'p self, preset: &'p Preset<'a>) -> BTreeMap<&'p str, &'a RawValue> {
        let (mut variables, mut pending, mut seen) = (BTreeMap::new(), vec![preset], Vec::new());
        while let Some(preset) = pending.pop() {
            if seen.contains(&&preset.name) {
                continue;
            }
            seen.push(&preset.name);
            for (name, &value) in &preset.cache_variables {
                variables.entry(name.as_str()).or_insert(value);
            }
            let parents = preset.inherits.as_array().map_or(std::slice::from_ref(&preset.inherits), Vec::as_slice);
            let named = |name: &serde_json::Value| self.configure_presets.iter().find(|it| *name == it.name);
            pending.extend(parents.iter().rev().filter_map(named));
        }
        variables
    }
}

fn value_of(file: &File, name: &str, json: &RawValue) -> Option<Value> {
    let json = serde_json::from_str::<Typed>(json.get()).map_or(json, |typed| typed.value).get();
    let start = json.as_ptr() as usize - file.text.as_ptr() as usize;
    let span = Span::new(file.id, start..start + json.len());
    Some(match serde_json::from_str(json).ok()? {
        serde_json::Value::Bool(is_on) => Value::derived(if is_on { "TRUE" } else { "FALSE" }, span),
        serde_json::Value::String(text) if text.contains('$') => Value::unknown(name, span, Unknown::Other),
        serde_json::Value::String(text) if text.is_empty() => Value::default(),
        // Not literal, since fixes write CMake and not JSON.
        serde_json::Value::String(text) => Piece::new(text, span.slice(1..json.len() - 1), PieceKind::Derived).into(),
        _ => return None,
    })
}

impl Evaluator<'_, '_> {
    pub(super) fn load_presets(&mut self) {
        let path = paths::join(&self.model.root, "CMakePresets.json");
        let Some(file) = self.files.is_file(&path).then(|| self.files.read(&path).ok()).flatten() else { return };
        // CMake reads the file only when asked for a preset, so a broken one stops nobody else.
        let Ok(presets) = serde_json::from_str::<Presets>(file.text.trim_start_matches('\u{FEFF}')) else { return };
        let mut earlier = Cond::FALSE;
        for preset in presets.configure_presets.iter().filter(|preset| !preset.hidden) {
            let variables = presets.variables(preset);
            // The rest is open anyway, and each preset multiplies the forms of what it sets.
            let wanted = variables.into_iter().filter(|(name, _)| name.contains("CUDA"));
            let values: Vec<_> = wanted.filter_map(|(name, json)| Some((name, value_of(file, name, json)?))).collect();
            if values.is_empty() {
                continue;
            }
            let chosen = self.logic.and(self.logic.atom(AtomKind::Unknown, &preset.name, "is the preset"), !earlier);
            earlier = self.logic.or(earlier, chosen);
            for (name, value) in values {
                self.under(chosen, |this| this.set_cache(&name.into(), Binding::of(value)));
            }
        }
    }
}
