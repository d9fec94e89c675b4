//! Input past one of the limits in `docs/limits.md` is refused with a message that names it.

use cmake_cuda_lint::catalog::Severity;

use crate::harness::*;

const LEGACY: &str = "cmake_minimum_required(VERSION 3.10)\nproject(demo CXX)\nfind_package(CUDA REQUIRED)\n\
                      cuda_add_executable(app main.cu)\n";

fn nested(open: &str, inner: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), inner, &close.repeat(depth)].concat()
}

/// CMake code, and what its refusal says.
fn cases() -> Vec<(String, (String, &'static str))> {
    let (depth, value) = ("deeper than the limit of 100", "a value is larger than the limit of 1 MiB");
    let (iterations, total) = ("more than the limit of 100000 times", "more than the limit of 256 MiB of values");
    let doubling = |step: &str| format!("set(x a)\nforeach(i RANGE 60)\n{step}\nendforeach()");
    let large = "string(REPEAT x 500000 large)\nforeach(i RANGE 9000)\n";
    let cases: [(&str, String, &str); 18] = [
        ("file size", "# padding\n".repeat(900_000), "larger than the limit of 8 MiB"),
        ("blocks", nested("if(1)\n", "", "endif()\n", 5000), "blocks nest more than 64"),
        ("parentheses", format!("if({})\nendif()", nested("(", "1", ")", 100_000)), "parentheses nest more than 64"),
        ("references", format!("set(x {})", nested("${", "x", "}", 100_000)), "deeper than the limit of 64"),
        ("include cycle", "include(CMakeLists.txt)".into(), depth),
        ("subdirectory cycle", "add_subdirectory(. again)".into(), depth),
        ("recursive function", "function(f)\nf()\nf()\nendfunction()\nf()".into(), depth),
        ("recursive macro", "macro(m)\nm()\nendmacro()\nm()".into(), depth),
        ("endless while", "while(1)\nendwhile()".into(), iterations),
        ("long range", "foreach(i RANGE 2000000000)\nendforeach()".into(), iterations),
        ("nested loops", nested("foreach(i RANGE 100)\n", "", "endforeach()\n", 6), "limit of 2000000 commands"),
        ("doubling text", doubling("set(x \"${x}${x}\")"), value),
        ("doubling list", doubling("list(APPEND x ${x})"), "limit of"),
        ("doubling by append", doubling("string(APPEND x \"${x}\")"), value),
        ("squaring by replace", doubling("string(REPLACE a \"${x}a\" x \"${x}\")"), value),
        ("squaring by pattern", doubling("string(REGEX REPLACE a \"${x}a\" x \"${x}\")"), value),
        ("repeat", "string(REPEAT abc 2000000000 x)".into(), value),
        ("many large values", format!("{large}string(TOUPPER ${{large}} x${{i}})\nendforeach()"), total),
    ];
    cases.into_iter().map(|(name, code, message)| (name.to_owned(), (code, message))).collect()
}

#[test]
fn a_project_past_a_limit_is_refused_and_its_neighbour_is_fixed() {
    check_all(&cases(), |(code, message)| {
        let projects = [("bad/CMakeLists.txt", format!("{LEGACY}{code}\n")), ("good/CMakeLists.txt", LEGACY.into())];
        let tree = with_stub_sources(projects.map(|(name, text)| (name.to_owned(), text)).into());
        let sandbox = Sandbox::new(&tree, &["--fix", "bad", "good"]);
        let output = sandbox.run(&[]);
        let said = String::from_utf8_lossy(&output.stderr);
        ensure(output.status.code() == Some(2) && said.contains(message), || format!("{}: {said}", output.status))?;
        let after = read_tree(sandbox.path());
        let changed: Vec<&String> = tree.keys().filter(|name| after[*name] != tree[*name]).collect();
        ensure(changed == ["good/CMakeLists.txt"], || format!("these files changed: {changed:?}"))
    });
}

fn lines_that_turn_on_debugging(code: &str) -> Vec<usize> {
    let tree = with_stub_sources([("CMakeLists.txt".to_owned(), code.to_owned())].into());
    let findings = Sandbox::new(&tree, &["--select", "device-debug-in-release"]).lint().unwrap();
    findings.iter().map(|finding| finding.line).collect()
}

#[test]
fn options_are_never_enumerated() {
    let option = |n| format!("option(O{n} \"\" OFF)\nif(O{n})\nstring(APPEND CMAKE_CUDA_FLAGS \" -DO{n}\")\nendif()\n");
    let options: String = (0..500).map(option).collect();
    let code = format!("project(demo CUDA)\nset(CMAKE_CUDA_FLAGS -G)\n{options}add_executable(app main.cu)\n");
    assert_eq!(lines_that_turn_on_debugging(&code), [2]);
}

/// Searches for one of many libraries test the results of earlier tests, and loop until an unknown is used up.
#[test]
fn long_chains_of_undecided_tests_stay_within_the_limits() {
    let code = "project(demo CUDA)
        foreach(vendor RANGE 40)
          if(NOT libraries)
            foreach(part RANGE 5)
              find_library(found_${vendor}_${part} part)
              list(FIND libraries \"${found_${vendor}_${part}}\" place)
              if(found_${vendor}_${part} AND place EQUAL -1)
                list(APPEND libraries ${found_${vendor}_${part}})
              endif()
            endforeach()
            check_function_exists(gemm works_${vendor})
            if(NOT works_${vendor})
              set(libraries FALSE)
            endif()
          endif()
        endforeach()
        set(folder ${CMAKE_INSTALL_PREFIX})
        while(folder)
          get_filename_component(folder ${folder} DIRECTORY)
        endwhile()
        add_executable(app main.cu)
        target_compile_options(app PRIVATE -G)";
    assert_eq!(lines_that_turn_on_debugging(code), [22]);
}

#[test]
fn recursion_that_a_file_ends_is_not_taken_for_endless() {
    let code = "project(demo CUDA)
        function(prepare)
          if(NOT EXISTS ${CMAKE_BINARY_DIR}/stamp)
            file(TOUCH ${CMAKE_BINARY_DIR}/stamp)
            prepare()
          endif()
        endfunction()
        prepare()
        add_executable(app main.cu)
        target_compile_options(app PRIVATE -G)";
    assert_eq!(lines_that_turn_on_debugging(code), [10]);
}

fn listed_targets(tree: Tree) -> String {
    String::from_utf8(Sandbox::new(&with_stub_sources(tree), &["targets"]).run(&[]).stdout).unwrap()
}

#[test]
fn a_function_that_several_options_define_again_runs_once() {
    let uses = ["A", "B", "C"].map(|option| format!("if({option})\ninclude(helper.cmake)\nendif()\n")).concat();
    let files = [
        ("CMakeLists.txt", format!("project(demo CUDA)\n{uses}add_program()\n")),
        ("helper.cmake", "function(add_program)\nadd_executable(app main.cu)\nendfunction()\n".to_owned()),
    ];
    let listed = listed_targets(files.map(|(name, text)| (name.to_owned(), text)).into());
    assert_eq!(listed.matches("app: executable").count(), 1, "{listed}");
}

/// `code` inside so many tests that cannot be decided that its condition is blurred. `group` keeps them apart.
fn under_undecided_tests(group: &str, depth: usize, code: &str) -> String {
    (0..depth).fold(code.to_owned(), |inner, level| {
        let names: Vec<String> = (0..12).map(|index| format!("{group}_{level}_{index}")).collect();
        let searches: String = names.iter().map(|name| format!("find_file({name} x)\n")).collect();
        format!("{searches}if({})\n{inner}endif()\n", names.join(" OR "))
    })
}

#[test]
fn a_target_made_on_the_way_is_still_known_under_a_blurred_condition() {
    let again = under_undecided_tests("INNER", 5, "if(NOT TARGET made)\nadd_executable(again main.cu)\nendif()\n");
    let code = under_undecided_tests("OUTER", 3, &format!("add_library(made main.cu)\n{again}"));
    let listed = listed_targets([("CMakeLists.txt".to_owned(), format!("project(demo CUDA)\n{code}"))].into());
    assert!(listed.contains("made") && !listed.contains("again"), "{listed}");
}

#[test]
fn no_fault_rests_on_what_blurring_has_forgotten() {
    for (test, faults) in [("FOUND", 0), ("NOT FOUND", 1)] {
        let target = "add_executable(app main.cu)\nset_property(TARGET app PROPERTY CUDA_ARCHITECTURES ${arch})\n";
        let code = format!(
            "project(demo CUDA)\nfind_file(FOUND x)\nif(FOUND)\nset(arch 75)\nelse()\nset(arch 75-)\nendif()\n\
             if({test})\n{}endif()\n",
            under_undecided_tests("OTHER", 6, target)
        );
        let tree = with_stub_sources([("CMakeLists.txt".to_owned(), code)].into());
        assert_eq!(Sandbox::new(&tree, &["--select", "invalid-arch"]).lint().unwrap().len(), faults, "{test}");
    }
}

fn severities(rule: &str, code: &str) -> Vec<Severity> {
    let tree = with_stub_sources([("CMakeLists.txt".to_owned(), format!("project(demo CXX CUDA)\n{code}"))].into());
    Sandbox::new(&tree, &["--select", rule]).lint().unwrap().into_iter().map(|finding| finding.severity).collect()
}

fn any_of_options(group: &str, count: usize) -> String {
    (0..count).map(|index| format!("{group}_{index}")).collect::<Vec<_>>().join(" OR ")
}

#[test]
fn a_switch_keeps_its_default_when_its_conditions_are_blurred() {
    let turn_on = |group| {
        let [outer, inner] = ["OUTER", "INNER"].map(|name| any_of_options(&format!("{name}{group}"), 7));
        format!("if({outer})\nif({inner})\nset(EXTRA ON)\nendif()\nendif()\n")
    };
    let fault = "add_executable(app main.cu)\nset_property(TARGET app PROPERTY CUDA_ARCHITECTURES 75-)";
    let code = format!("set(EXTRA OFF)\n{}if(EXTRA)\n{fault}\nendif()\n", (0..6).map(turn_on).collect::<String>());
    assert_eq!(severities("invalid-arch", &code), [Severity::Warning]);
}

#[test]
fn a_blurred_test_does_not_go_by_the_defaults_where_an_option_is_on() {
    for (repair, faults) in [("set(CMAKE_POSITION_INDEPENDENT_CODE ON)", 0), ("", 1)] {
        let code = format!(
            "option(GPU \"\" OFF)\nif(GPU OR {})\n{repair}\nendif()\nif(GPU)\nadd_library(kernels STATIC kernels.cu)\n\
             add_library(api SHARED api.cpp)\ntarget_link_libraries(api kernels)\nendif()\n",
            any_of_options("OTHER", 20)
        );
        assert_eq!(severities("missing-pic", &code).len(), faults, "{repair}");
    }
}

#[test]
fn a_dense_graph_of_optional_links_is_followed_to_its_end() {
    let mut code = "project(demo CUDA)\nset(CMAKE_CUDA_SEPARABLE_COMPILATION ON)\n".to_owned();
    for library in 0..24 {
        code += &format!("add_library(l{library} STATIC l{library}.cu)\n");
        for linked in 0..library {
            code += &format!("if(USE_{library}_{linked})\ntarget_link_libraries(l{library} l{linked})\nendif()\n");
        }
    }
    code += "add_executable(app main.cu l23.cu)\ntarget_link_libraries(app l23)\n";
    let tree = with_stub_sources([("CMakeLists.txt".to_owned(), code)].into());
    assert_eq!(Sandbox::new(&tree, &["--select", "duplicate-cuda-source"]).lint().unwrap().len(), 1);
}

#[test]
fn an_option_is_passed_on_once_through_a_dense_graph_with_cycles() {
    let mut code =
        "project(demo CUDA)\nadd_library(l0 INTERFACE)\ntarget_compile_options(l0 INTERFACE -G)\n".to_owned();
    for library in 1..24 {
        code += &format!("add_library(l{library} STATIC l{library}.cu)\ntarget_link_libraries(l{library} l0)\n");
        for linked in 1..24 {
            code += &format!("if(USE_{library}_{linked})\ntarget_link_libraries(l{library} l{linked})\nendif()\n");
        }
    }
    let listed = listed_targets([("CMakeLists.txt".to_owned(), code)].into());
    assert_eq!(listed.matches(" -G ").count(), 23, "{listed}");
}

#[test]
fn each_run_of_a_program_has_an_output_of_its_own() {
    let code = "project(demo CUDA)
        function(ask tool result)
          execute_process(COMMAND ${tool} OUTPUT_VARIABLE output)
          set(${result} ${output} PARENT_SCOPE)
        endfunction()
        ask(one first)
        ask(another second)
        if(first AND NOT second)
          add_executable(differs main.cu)
        endif()
        if(first AND NOT first)
          add_executable(never main.cu)
        endif()";
    let listed = listed_targets([("CMakeLists.txt".to_owned(), code.to_owned())].into());
    assert!(listed.contains("differs") && !listed.contains("never"), "{listed}");
}

#[test]
fn a_project_with_too_many_decisions_is_told_so_and_not_fixed() {
    let tests = ["A", "B", "C", "D", "E", "F", "G", "H"].map(|name| format!("EXISTS /{name}${{i}}")).join(" AND ");
    let growth = format!("foreach(i RANGE 36000)\nif({tests})\nendif()\nendforeach()\n");
    // Without the call, which is not followed, the flag would be a fault.
    let undone = "set(CUDA_NVCC_FLAGS -G)\nmacro(undo)\nset(CUDA_NVCC_FLAGS)\nendmacro()\nundo()\n";
    let code = format!("{LEGACY}{growth}{undone}cuda_add_executable(late main.cu)\n");
    let tree = with_stub_sources([("CMakeLists.txt".to_owned(), code)].into());
    let sandbox = Sandbox::new(&tree, &["--fix"]);
    let output = sandbox.run(&[]);
    let [found, said] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(said.contains("pass the limit of 500000 decisions"), "{said}");
    assert!(found.contains("legacy-find-cuda") && !found.contains("device-debug-in-release"), "{found}");
    assert!(read_tree(sandbox.path()) == tree);
}
