//! `docs/rules.md` and `explain` say what `rules/` does.

use std::fs;
use std::path::Path;

use cmake_cuda_lint::catalog::RuleId;

use crate::harness::*;

const INTRODUCTION: &str = "\
# Rules

<!-- Generated from rules/*.yaml by `UPDATE=1 cargo test --test suite reference`. -->

An **error** means that the build fails or is wrong with default options, on some platform. A **warning** is for what
is deprecated or fragile. A **note** is advice, and never fails a run. The table gives each rule's highest severity: a
fault that takes an option of the user's is at most a warning.

`--fix` applies safe fixes, which leave a working build as it was or make the one possible repair of a broken one.
`--unsafe-fixes` adds those that change the build on a judgement of intent. `cmake-cuda-lint explain RULE` prints a
section of this page.

| Rule | Severity | Reports | Fix |
|---|---|---|---|
";

fn listing(files: &Tree) -> String {
    let block = |(name, code): (&String, &String)| {
        let (language, comment) = match name.rsplit('.').next() {
            Some("Makefile") => ("make", "#"),
            Some("txt" | "cmake" | "in") => ("cmake", "#"),
            _ => ("cpp", "//"),
        };
        format!("```{language}\n{comment} {name}\n{code}```\n")
    };
    files.iter().map(block).collect()
}

fn section(rule: &RuleId) -> String {
    let doc = rule.doc();
    let mut text = format!("\n## {rule}\n\n{}.\n\n{}\n", doc.summary, doc.why);
    text.extend(doc.fix.iter().map(|fix| format!("\n**Fix.** {fix}\n")));
    if !doc.errors.is_empty() {
        text += &format!("\nWhat you may see:\n\n```text\n{}\n```\n", doc.errors.join("\n"));
    }
    let version = doc.cuda_version.as_ref().map(|it| format!(", with `--cuda-version {it}`")).unwrap_or_default();
    text + &format!("\nReported{version}:\n\n{}\nWrite instead:\n\n{}", listing(&doc.bad), listing(&doc.good))
}

fn page() -> String {
    let row = |rule: &RuleId| {
        let (doc, fix) = (rule.doc(), if rule.doc().fix.is_some() { "yes" } else { "" });
        format!("| [`{rule}`](#{rule}) | {} | {} | {fix} |\n", doc.severity, doc.summary)
    };
    let parts = RuleId::ALL.iter().map(row).chain(RuleId::ALL.iter().map(section));
    INTRODUCTION.to_owned() + &parts.collect::<String>()
}

#[test]
fn the_rule_reference_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/rules.md");
    if std::env::var_os("UPDATE").is_some() {
        fs::write(&path, page()).unwrap();
    }
    let is_current = fs::read_to_string(path).unwrap().replace("\r\n", "\n") == page();
    assert!(is_current, "docs/rules.md is stale; run `UPDATE=1 cargo test --test suite reference`");
}

fn explain(arguments: &[&str]) -> (Option<i32>, String) {
    let output = Sandbox::new(&Tree::new(), &["explain"]).run(arguments);
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn explain_lists_and_describes_every_rule() {
    let (status, list) = explain(&[]);
    assert_eq!(status, Some(0));
    for rule in RuleId::ALL {
        let doc = rule.doc();
        assert!(list.lines().any(|line| line.starts_with(rule.name()) && line.ends_with(&doc.summary)), "{rule}");
        let (_, text) = explain(&[rule.name()]);
        let examples = doc.bad.values().chain(doc.good.values()).flat_map(|code| code.lines());
        for part in doc.why.split_whitespace().chain(examples) {
            assert!(text.contains(part), "`explain {rule}` lacks `{part}`");
        }
    }
}

#[test]
fn explain_suggests_the_nearest_rule() {
    let (status, text) = explain(&["invalid-arc"]);
    assert_eq!(status, Some(2));
    assert!(text.contains("did you mean `invalid-arch`?"), "{text}");
}
