//! Threads that each keep some state. A model cannot move between threads, so it is checked where it was made.

use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::thread::{self, Scope};

/// Room for the evaluator's deepest recursion. Only the part that is used takes memory.
const STACK_SIZE: usize = if cfg!(debug_assertions) { 512 << 20 } else { 128 << 20 };
const MAX_THREADS: usize = 8;
/// In a small tree, fewer items are done sooner than a thread is started.
const MIN_SHARED_ITEMS: usize = 4;

type Job<'scope, State> = Box<dyn FnOnce(&mut State) + Send + 'scope>;

pub struct Crew<'scope, 'env, State> {
    scope: &'scope Scope<'scope, 'env>,
    own: State,
    /// Started when there is first enough to share.
    others: Option<Vec<Sender<Job<'scope, State>>>>,
    /// Dropped to end the work of `in_spare_time`.
    spare_time: Option<Arc<()>>,
    /// The tree is large, so that even two items are worth sharing.
    is_busy: bool,
}

/// Runs `work` with a new crew, on a large stack. That takes no new thread, which a small project would wait for.
pub fn lead<'scope, 'env, State: Default + 'scope, T>(
    scope: &'scope Scope<'scope, 'env>,
    work: impl FnOnce(&mut Crew<'scope, 'env, State>) -> T,
) -> T {
    stacker::grow(STACK_SIZE, || {
        work(&mut Crew { scope, own: State::default(), others: None, spare_time: Some(Arc::new(())), is_busy: false })
    })
}

/// Asking reads several of the system's files.
static CORES: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS));

impl<'scope, 'env, State: Default + 'scope> Crew<'scope, 'env, State> {
    /// Takes steps on a core that has nothing else to do, until the crew needs it or is done.
    pub fn in_spare_time(&mut self, steps: impl Iterator<Item = ()> + Send + 'scope) {
        self.is_busy = true;
        if let Some(spare_time) = self.spare_time.as_ref().map(Arc::downgrade).filter(|_| *CORES > 1) {
            self.scope.spawn(move || steps.take_while(|()| spare_time.strong_count() > 0).count());
        }
    }

    /// Gives each item to whichever thread is free. The results keep the items' order.
    pub fn map<Item: Send + 'scope, T: Send + 'scope>(
        &mut self,
        items: Vec<Item>,
        work: impl Fn(&mut State, Item) -> T + Send + Sync + 'scope,
    ) -> Vec<T> {
        if items.len() < if self.is_busy { 2 } else { MIN_SHARED_ITEMS } {
            return items.into_iter().map(|item| work(&mut self.own, item)).collect();
        }
        self.spare_time.take_if(|_| items.len() >= MIN_SHARED_ITEMS);
        self.others.get_or_insert_with(|| (1..*CORES).map(|_| Self::start(self.scope)).collect());
        let queue = Mutex::new(items.into_iter().enumerate());
        self.gather(move |state| {
            let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
            std::iter::from_fn(next).map(|(place, item)| (place, work(state, item))).collect()
        })
    }

    /// Runs `work` on every thread, and puts the results in the order of their numbers.
    pub fn gather<T: Send + 'scope>(
        &mut self,
        work: impl Fn(&mut State) -> Vec<(usize, T)> + Send + Sync + 'scope,
    ) -> Vec<T> {
        let work = Arc::new(work);
        let assign = |other: &Sender<Job<'scope, State>>| {
            let (work, (sender, receiver)) = (work.clone(), channel());
            // A thread that has panicked shows in the missing answer.
            let _ = other.send(Box::new(move |state| drop(sender.send(work(state)))));
            receiver
        };
        let answers: Vec<_> = self.others.iter().flatten().map(assign).collect();
        let mut results = work(&mut self.own);
        results.extend(answers.into_iter().flat_map(|answer| answer.recv().expect("a thread has panicked")));
        results.sort_unstable_by_key(|(place, _)| *place);
        results.into_iter().map(|(_, result)| result).collect()
    }

    fn start(scope: &'scope Scope<'scope, 'env>) -> Sender<Job<'scope, State>> {
        let (sender, jobs) = channel::<Job<State>>();
        let serve = move || {
            let mut state = State::default();
            jobs.into_iter().for_each(|job| job(&mut state));
        };
        thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, serve).expect("a thread can be started");
        sender
    }
}
