//! The answers that many rules ask for.

use std::cell::{OnceCell, RefCell};
use std::hash::Hash;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::links::LinkOrder;

use super::*;

/// Answers by their question.
pub(super) struct Answers<K, V>(RefCell<FxHashMap<K, V>>);

impl<K, V> Default for Answers<K, V> {
    fn default() -> Answers<K, V> {
        Answers(RefCell::default())
    }
}

impl<K: Hash + Eq, V: Clone> Answers<K, V> {
    pub fn get(&self, key: &K) -> Option<V> {
        self.0.borrow().get(key).cloned()
    }

    /// `make` may ask for other answers.
    pub fn get_or(&self, key: K, make: impl FnOnce() -> V) -> V {
        self.get(&key).unwrap_or_else(|| {
            let made = make();
            self.0.borrow_mut().insert(key, made.clone());
            made
        })
    }
}

#[derive(Default)]
pub(super) struct Memo {
    pub runs: OnceCell<FxHashMap<Site, SmallVec<[Step; 1]>>>,
    pub minimums: OnceCell<Vec<Vec<(Step, Version)>>>,
    pub configures: OnceCell<Cond>,
    pub of_interest: OnceCell<Cond>,
    pub unread_includes: OnceCell<Cond>,

    pub passed_on: Answers<(TargetId, Setting), Rc<[Entry]>>,
    pub directory_flags: Answers<(DirectoryId, Language), Rc<[Flag]>>,
    pub nvcc_flags: Answers<TargetId, Rc<[Flag]>>,
    pub targets_by_flag: OnceCell<FxHashMap<Span, Vec<TargetId>>>,
    pub architectures: Answers<TargetId, Rc<[ArchChoice]>>,

    pub link_order: OnceCell<LinkOrder>,
    pub parts: Answers<TargetId, Rc<[Linked]>>,
    pub contents: Answers<TargetId, Rc<[Linked]>>,
    pub hidden_code: OnceCell<Vec<Cond>>,

    pub relocatable: Answers<TargetId, Cond>,
    pub has_relocatable: OnceCell<bool>,
    pub device_links: Answers<TargetId, Rc<[DeviceInput]>>,
    pub links_by_hand: OnceCell<bool>,
    pub unlinked: OnceCell<Vec<Unlinked>>,

    pub include_paths: Answers<TargetId, Rc<IncludePath>>,
    /// Targets with the same folders share one.
    pub distinct_include_paths: Answers<Vec<String>, Rc<IncludePath>>,
    pub cuda_graph: OnceCell<IncludeGraph>,
    pub launching_sources: OnceCell<FxHashSet<String>>,
    pub launches: Answers<TargetId, Option<(Cond, Span)>>,
    pub device_references: OnceCell<Vec<DeviceReference>>,
}
