//! The evaluator against `cmake -P`, on generated scripts.

use std::cell::Cell;
use std::fs;
use std::process::Command;

use proptest::prelude::*;
use proptest::sample::select;

use crate::harness::*;
use crate::language::result_of;
use crate::properties::check_property;

/// In a template, `%v` stands for a variable, `%a` for an argument, `%n` for a small number and `%p` for a pattern.
const COMMANDS: &str = "\
    set(%v %a)|set(%v %a %a %a)|set(%v)|unset(%v)|list(APPEND %v %a %a)|list(PREPEND %v %a)|list(INSERT %v 0 %a)|\
    list(REMOVE_ITEM %v %a x)|list(REMOVE_DUPLICATES %v)|list(REVERSE %v)|list(SORT %v)|list(LENGTH %v %v)|\
    list(FIND %v \"%n\" %v)|list(JOIN %v + %v)|list(POP_BACK %v)|list(POP_FRONT %v %v)|list(GET %v 0 %v)|\
    list(FILTER %v EXCLUDE REGEX %p)|list(TRANSFORM %v PREPEND -)|list(SUBLIST %v 0 %n %v)|\
    string(APPEND %v %a %a)|string(PREPEND %v %a)|string(CONCAT %v %a %a)|string(JOIN - %v %a %a)|\
    string(REPLACE \";\" \" \" %v %a x)|string(REPLACE \" \" \";\" %v %a x)|string(REPLACE . \"\" %v %a %a)|\
    string(REGEX REPLACE %p <\\\\0> %v %a x)|string(REGEX MATCH %p %v %a x)|string(REGEX MATCHALL %p %v %a x)|\
    string(TOUPPER \"${%v}\" %v)|string(STRIP \"${%v}\" %v)|string(LENGTH \"${%v}\" %v)|\
    string(SUBSTRING \"${%v}\" 0 %n %v)|string(FIND \"${%v}\" x %v)|separate_arguments(%v)|\
    separate_arguments(%v UNIX_COMMAND \"${%v}\")|math(EXPR %v \"%n * (%n - 7) / 2\")|\
    get_filename_component(%v \"dir/${%v}.tar.gz\" NAME_WE)|to_parent(%v %a %a)|in_place(%v %a)|keywords(%a ONE %a)";
const TESTS: &str = "\
    %v|NOT %v|DEFINED %v|%v AND %v|%v OR NOT %v|%v STREQUAL \"${%v}\"|\"${%v}\" STREQUAL \"\"|%v MATCHES %p|\
    %v LESS 80|%v EQUAL %n|%v VERSION_LESS 7.10|\"x\" IN_LIST %v|(%v OR %v) AND %v|%v STRLESS %v";
const ARGUMENTS: &str = r#"x|y|75|7.5|0|OFF|a|""|"p q"|"x;y"|"x;;y"|-D="p q"|x\;y|[[${a}]]|${a}|${b}|"${a}"|"${c}"|x${b}y|"${a} ${b}"|"${a};${c}"|x-NOTFOUND"#;
const PATTERNS: &str = r#""[0-9]+"|"x.?"|"([a-z]) ([a-z])"|"y$"|"[^;x]+""#;

const PRELUDE: &str = "\
cmake_minimum_required(VERSION 3.18)
function(to_parent out)
  set(${out} ${ARGN} ${ARGC} PARENT_SCOPE)
endfunction()
macro(in_place out)
  list(APPEND ${out} ${ARGN})
endmacro()
function(keywords)
  cmake_parse_arguments(arg OFF ONE x ${ARGN})
  set(c \"${arg_OFF}/${arg_ONE}/${arg_x}/${arg_UNPARSED_ARGUMENTS}\" PARENT_SCOPE)
endfunction()
set(a x 75)
set(b \"p q\")
set(c 1)
set(rounds 0)
";

/// Starts a loop's body. A script gets few rounds in all, since each may double a value.
const ROUND: &str = "\
math(EXPR rounds \"${rounds} + 1\")
if(rounds GREATER 4)
  break()
endif()
string(APPEND c \"${i}\")";

/// One of the templates between the bars, with its placeholders filled in.
fn filled(templates: &'static str) -> impl Strategy<Value = String> {
    let choices = prop::collection::vec(any::<prop::sample::Index>(), 6);
    (select(templates.split('|').collect::<Vec<_>>()), choices).prop_map(|(template, choices)| {
        let mut parts = template.split('%');
        let mut text = parts.next().unwrap().to_owned();
        for (part, choice) in parts.zip(choices) {
            let options = match &part[..1] {
                "v" => "a|b|c",
                "a" => ARGUMENTS,
                "n" => "0|1|2|75",
                _ => PATTERNS,
            };
            text.extend([*choice.get(&options.split('|').collect::<Vec<_>>()), &part[1..]]);
        }
        text
    })
}

fn statements() -> impl Strategy<Value = String> {
    let block = |inner| prop::collection::vec(inner, 1..4).prop_map(|lines: Vec<String>| lines.join("\n"));
    let statement = filled(COMMANDS).prop_recursive(2, 12, 3, move |inner| {
        prop_oneof![
            (filled(TESTS), block(inner.clone()), block(inner.clone()))
                .prop_map(|(test, then, otherwise)| format!("if({test})\n{then}\nelse()\n{otherwise}\nendif()")),
            (filled("i %a %a|i IN LISTS %v|i RANGE 1"), block(inner))
                .prop_map(|(head, body)| format!("foreach({head})\n{ROUND}\n{body}\nendforeach()")),
        ]
    });
    block(statement.boxed())
}

#[test]
#[ignore = "needs CMake and nvcc"]
fn the_evaluator_agrees_with_cmake_on_generated_scripts() {
    require_tools(&["cmake"]);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("script.cmake");
    let (compared, refused) = (Cell::new(0), Cell::new(0));
    check_property(statements(), |code| {
        let result = "set(RESULT \"${a}|${b}|${c}\")\nmessage(STATUS \"${RESULT}\")";
        fs::write(&path, format!("{PRELUDE}{code}\n{result}\n")).unwrap();
        let output = Command::new("cmake").arg("-P").arg(&path).output().unwrap();
        let count = if output.status.success() { &compared } else { &refused };
        count.set(count.get() + 1);
        let (printed, computed) = (String::from_utf8_lossy(&output.stdout), format!("-- {}\n", result_of(&path)?));
        ensure(!output.status.success() || printed == computed, || {
            format!("\nCMake: {printed}ours:  {computed}{code}\n")
        })
    });
    assert!(compared.get() > 4 * refused.get(), "CMake refused {refused:?} scripts and ran only {compared:?}");
}
