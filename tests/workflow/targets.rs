//! `cmake-cuda-lint targets`.

use serde_json::json;

use crate::folder::*;

#[test]
fn each_setting_has_its_line_and_its_condition() {
    let targets = Folder::sample("legacy").run("targets --output-format json").exits(0).json();
    let [target] = &targets.as_array().unwrap()[..] else { panic!("only one target has CUDA sources: {targets}") };
    let fact = |value, line, condition: Option<&str>| json!({ "value": value, "path": "cmake/CudaFlags.cmake", "line": line, "condition": condition });
    let fields = ["name", "kind", "compiled_by", "separable"].map(|name| &target[name]);
    assert_eq!(json!(fields), json!(["physics", "static library", "FindCUDA", true]));
    assert_eq!(target["sources"][1]["value"], "src/gravity.cu");
    let architectures = [fact("75-real", 4, None), fact("86-real", 5, None), fact("86-virtual", 6, None)];
    assert_eq!(target["architectures"], json!(architectures));
    assert_eq!(target["separable_by"], json!([fact("CUDA_SEPARABLE_COMPILATION", 13, None)]));
    assert_eq!(target["flags"], json!([fact("--use_fast_math", 9, Some("when `FAST_MATH` is on"))]));
}

#[test]
fn the_toolkit_is_a_condition_unless_it_is_given() {
    let code = "if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12)\n  set(CMAKE_CUDA_ARCHITECTURES 35)\nendif()\n";
    let folder = Folder::with(&[(LIST, &project(code))]);
    folder.run("targets").exits(0).prints("with CUDA 11.0 to 11.8");
    assert!(!folder.run("targets --cuda-version 12.9").exits(0).stdout.contains("35"));
}

#[test]
fn a_project_without_cuda_is_told_so() {
    Folder::with(&[(LIST, HEAD)]).run("targets").exits(0).says("No target has a CUDA source.");
}

#[test]
fn a_makefile_has_targets_too() {
    let files = [("Makefile", "app: main.cu\n\tnvcc -arch=sm_80 main.cu -o app\n"), ("main.cu", "int main() {}\n")];
    Folder::with(&files).run("targets").exits(0).prints("by a Makefile, at Makefile:1");
}
