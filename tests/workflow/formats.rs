//! The output formats, and patches.

use std::fs;

use serde_json::json;

use crate::folder::*;

#[test]
fn json_has_the_place_and_the_fix() {
    let findings = Folder::faulty().run("--output-format json --select invalid-arch").exits(1).json();
    let finding = &findings[0];
    let fields = ["rule", "severity", "path", "line", "column"].map(|name| &finding[name]);
    assert_eq!(json!(fields), json!(["invalid-arch", "error", LIST, 3, 30]));
    assert_eq!((&finding["fix"]["safe"], &finding["fix"]["edits"][0]["text"]), (&json!(true), &json!("75")));
    assert_eq!(Folder::sample("modern").run("--output-format json").exits(0).json(), json!([]));
}

#[test]
fn sarif_has_the_place_and_the_fix() {
    let folder = Folder::with(&[("my app/CMakeLists.txt", &project(FAULT))]);
    let log = folder.run("--output-format sarif --select invalid-arch").exits(1).json();
    assert_eq!(log["runs"][0]["tool"]["driver"]["rules"][0]["id"], "invalid-arch");
    let change = &log["runs"][0]["results"][0]["fixes"][0]["artifactChanges"][0];
    assert_eq!(change["artifactLocation"]["uri"], "my%20app/CMakeLists.txt");
    let region = json!({ "startLine": 3, "startColumn": 30, "endLine": 3, "endColumn": 33 });
    assert_eq!(change["replacements"], json!([{ "deletedRegion": region, "insertedContent": { "text": "75" } }]));
}

#[test]
fn a_projects_text_cannot_add_a_line_to_the_output() {
    let code = "set(CMAKE_CUDA_ARCHITECTURES \"7%\\n::error::\u{1b}[2J\")\n";
    let folder = Folder::with(&[("a,b/CMakeLists.txt", &project(code))]);
    let output = |format| folder.run(&format!("--select invalid-arch --output-format {format}")).exits(1);
    let annotation = output("github").prints("::error title=invalid-arch,file=a%2Cb/CMakeLists.txt,line=3,");
    assert_eq!(annotation.prints("7%25").stdout.lines().count(), 1);
    assert_eq!(output("concise").stdout.lines().count(), 1);
    assert!(["concise", "full", "github"].iter().all(|format| !output(format).stdout.contains('\u{1b}')));
}

#[test]
fn repeats_of_a_legacy_rule_are_folded_in_the_full_output_only() {
    let folder = Folder::sample("legacy");
    let count = |format| folder.run(&format!("--output-format {format}")).stdout.matches("[legacy-variable]").count();
    assert!(count("full") == 1 && count("concise") > 1);
    folder.run("").prints("more like this");
}

#[test]
fn git_applies_a_patch_to_the_same_bytes_as_a_fix() {
    let spellings: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| format!("\u{FEFF}{}", text.replace('\n', "\r\n")).into(),
        |text| text.trim_end().into(),
        |text| text.replace("demo ", "demo\r").into(),
        |text| [text.as_bytes(), b"# caf\xE9\n"].concat(),
    ];
    let names = ["plain", "with blank", "caf\u{E9}", if cfg!(unix) { "odd\t\"name" } else { "odd" }, "plain"];
    for (spelt, name) in spellings.iter().zip(names) {
        let (folder, list) = (Folder::without_git(&[]), format!("{name}/{LIST}"));
        let bytes = || fs::read(folder.path(&list)).unwrap();
        folder.write(&list, spelt(&project(FAULT)));
        folder.write("fix.patch", folder.run("--diff").exits(1).says("Would change 1 file").raw_stdout);
        assert_eq!(bytes(), spelt(&project(FAULT)));
        Run::of(folder.command("git").args(["-c", "core.autocrlf=false", "apply", "fix.patch"])).exits(0);
        assert_eq!(bytes(), spelt(&project(MENDED)));
        folder.write(&list, spelt(&project(FAULT)));
        folder.run("--fix").exits(0);
        assert_eq!(bytes(), spelt(&project(MENDED)));
    }
}

#[test]
fn a_patch_for_files_above_the_current_folder_says_where_it_applies() {
    let folder = Folder::sample("legacy");
    let run = Run::of(folder.command(BINARY).current_dir(folder.path("src")).arg("--diff"));
    run.exits(1).prints("--- a/src/CMakeLists.txt").says("Apply the patch in ");
}
