//! The parser and the evaluator against CMake's own verdicts on the files in `tests/language`.

use std::fs;
use std::path::{Path, PathBuf};

use cmake_cuda_lint::eval::{Assumptions, evaluate};
use cmake_cuda_lint::files::{Files, paths};
use cmake_cuda_lint::model::{Cond, Piece, Value};

use crate::harness::*;

fn scripts_in(folder: &str) -> Vec<(String, PathBuf)> {
    let mut scripts = files_below(&data_folder("language"));
    scripts.retain(|(name, _)| name.contains(folder) && name.ends_with(".cmake"));
    scripts
}

fn parse_error(path: &Path) -> Option<String> {
    let files = Files::default();
    files.draft("input.cmake", fs::read(path).unwrap()).script().err().map(|error| error.message.to_string())
}

/// The variable `RESULT` at the end of a script.
pub fn result_of(script: &Path) -> Outcome<String> {
    let (files, entry) = (Files::default(), script.to_string_lossy().replace('\\', "/"));
    let model = evaluate(&files, &entry, paths::parent(&entry), Assumptions::default());
    let value = model.results.get("RESULT").ok_or("RESULT is not set")?;
    // Options take their defaults, as they do when CMake is given none.
    let by_default = |piece: &Piece| Piece { cond: model.logic.by_default(piece.cond), ..piece.clone() };
    match &value.pieces.iter().map(by_default).collect::<Value>().forms(&model.logic, Cond::TRUE)[..] {
        [only] => Ok(only.text.to_string()),
        forms => Err(format!("RESULT has {} forms: {}", forms.len(), value.render())),
    }
}

#[test]
fn the_parser_accepts_what_cmake_does() {
    check_all(&scripts_in("/accept/"), |path| parse_error(path).map_or(Ok(()), Err));
}

#[test]
fn the_parser_rejects_what_cmake_does() {
    check_all(&scripts_in("/reject/"), |path| ensure(parse_error(path).is_some(), || "it is accepted".into()));
}

#[test]
fn the_evaluator_computes_what_cmake_prints() {
    check_all(&scripts_in("eval/"), |path| {
        let expected = fs::read_to_string(path.with_extension("out")).unwrap();
        let printed = format!("-- {}\n", result_of(path)?);
        ensure(printed == expected, || format!("\n  expected {expected}  computed {printed}"))
    });
}
