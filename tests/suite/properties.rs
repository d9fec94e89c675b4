//! What must hold for any input. The seed is fixed; `PROPTEST_RNG_SEED` and `PROPTEST_CASES` search further.

use std::fmt::Debug;

use cmake_cuda_lint::files::{Files, is_cmake_file};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestCaseError, TestRunner};

use crate::harness::*;
use crate::{cases, rules};

const TOP: &str = "CMakeLists.txt";

pub fn check_property<T: Debug>(inputs: impl Strategy<Value = T>, property: impl Fn(T) -> Outcome) {
    let mut config = Config { failure_persistence: None, ..Config::default() };
    if matches!(config.rng_seed, RngSeed::Random) {
        config.rng_seed = RngSeed::Fixed(1);
    }
    let result = TestRunner::new(config).run(&inputs, |input| property(input).map_err(TestCaseError::fail));
    result.unwrap_or_else(|failure| panic!("{failure}"));
}

/// The projects of all other tests, each with the linter's arguments.
fn projects() -> Vec<(String, (Tree, Vec<String>))> {
    let whole = cases::cases().into_iter().map(|(name, case)| (name, (case.tree, case.args)));
    whole.chain(rules::cases().into_iter().map(|(name, case)| (name, (case.tree, case.arguments)))).collect()
}

/// The commands and whole blocks at the top level of a file, each with its line ending.
fn statements(text: &str) -> Vec<String> {
    let files = Files::default();
    let Ok(script) = files.draft(TOP, text.into()).script() else { return Vec::new() };
    let span = |index| script.command(index).span;
    let starts = std::iter::successors(Some(0), |&at| {
        Some(script.statement_end(at) + 1).filter(|&next| (next as usize) < script.commands.len())
    });
    let starts = starts.take(script.commands.len());
    starts.map(|at| format!("{}\n", files.text(span(at).to(span(script.statement_end(at)))))).collect()
}

/// What a statement may be put inside.
const BLOCKS: [(&str, &str); 5] = [
    ("", ""),
    ("if(EXTRA)\n", "endif()\n"),
    ("if(NOT EXTRA)\n", "endif()\n"),
    ("foreach(round 1 2)\n", "endforeach()\n"),
    ("function(wrapper)\n", "endfunction()\nwrapper()\n"),
];

/// One project's files. Its top file gains statements of other projects, and some of its own move into blocks.
fn spliced_projects() -> impl Strategy<Value = (String, Index)> {
    let tops: Vec<Vec<String>> = trees().iter().map(|tree| statements(&tree[TOP])).collect();
    let graft = (any::<Index>(), prop::option::of(select(tops.concat())), select(&BLOCKS[..]));
    (any::<Index>(), prop::collection::vec(graft, 1..6)).prop_map(move |(base, grafts)| {
        let mut statements = base.get(&tops).clone();
        for (place, graft, (open, close)) in grafts {
            let place = place.index(statements.len() + 1);
            let moved = || statements.drain(place..statements.len().min(place + 1)).collect();
            let statement = graft.unwrap_or_else(moved);
            statements.insert(place, [open, &statement, close].concat());
        }
        (statements.concat(), base)
    })
}

fn trees() -> Vec<Tree> {
    projects().into_iter().map(|(_, (tree, _))| tree).filter(|tree| tree.contains_key(TOP)).collect()
}

fn fixes_cleanly(mut tree: Tree, top: String) -> Outcome {
    tree.insert(TOP.to_owned(), top);
    Sandbox::new(&with_stub_sources(tree), &["--cuda-version", "12.9"]).fix(true).map(drop)
}

#[test]
fn fixes_of_any_mix_of_commands_parse_and_settle() {
    let trees = trees();
    check_property(spliced_projects(), |(top, base)| fixes_cleanly(base.get(&trees).clone(), top));
}

#[test]
fn damaged_text_never_causes_a_panic() {
    let trees = trees();
    let marks =
        ["\"", "(", ")", "${", "}", ";", "\\", "#", "[[", "]]", "$<", ">", "\n", "\r", " ", "é", "\u{FEFF}", ""];
    let damage = prop::collection::vec((any::<Index>(), 0..4usize, select(marks.to_vec())), 1..4);
    check_property((spliced_projects(), damage), |((top, base), damage)| {
        let mut characters: Vec<char> = top.chars().collect();
        for (place, length, mark) in damage {
            let start = place.index(characters.len() + 1);
            characters.splice(start..characters.len().min(start + length), mark.chars());
        }
        fixes_cleanly(base.get(&trees).clone(), characters.into_iter().collect())
    });
}

/// The same code in capitals, with blanks and comments between all its parts, and with CRLF.
fn restyled(text: &str) -> String {
    let files = Files::default();
    let (mut restyled, mut done) = (String::new(), 0);
    for (_, command) in files.draft(TOP, text.into()).commands() {
        let arguments = command.arguments.iter().map(|argument| files.text(argument.span));
        let arguments: String = arguments.map(|argument| format!("\t{argument} # a note\n")).collect();
        restyled += &text[done..command.span.start as usize];
        restyled += &format!("{} ( #[[ a note ]]\n{arguments} )", command.name.to_ascii_uppercase());
        done = command.span.end as usize;
    }
    (restyled + &text[done..]).replace("\r\n", "\n").replace('\n', "\r\n")
}

#[test]
fn case_blanks_comments_and_line_endings_change_no_finding() {
    check_all(&projects(), |(tree, arguments)| {
        let found = |sandbox: &Sandbox| -> Outcome<Vec<String>> {
            let mut found: Vec<_> =
                sandbox.lint()?.iter().map(|it| format!("{} {} {}", it.path, it.severity, it.rule)).collect();
            found.sort();
            Ok(found)
        };
        let mut other = tree.clone();
        other.iter_mut().filter(|(name, _)| is_cmake_file(name)).for_each(|(_, text)| *text = restyled(text));
        let other = Sandbox::new(&other, arguments);
        let (before, after) = (found(&Sandbox::new(tree, arguments))?, found(&other)?);
        ensure(before == after, || format!("{before:#?} became {after:#?}"))?;
        other.fix(true).map(drop)
    });
}

#[test]
fn a_parenthesis_is_not_replaced_as_if_it_were_the_minimum() {
    let code = "cmake_minimum_required(VERSION (a) 3.10)\nproject(demo CXX)\nfind_package(CUDA REQUIRED)\n";
    let output = Sandbox::new(&[("CMakeLists.txt".to_owned(), code.to_owned())].into(), &["--fix"]).run(&[]);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
