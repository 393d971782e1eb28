//! Spreads the pending cases over worker threads. One thread owns the store and hears of each case.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{RecvTimeoutError, SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::adaptive;
use super::episode::Episode;
use super::plan::{Plan, Planned};
use crate::lang::STACK_BYTES;
use crate::model::{Hub, Journal, Key, Status, Stop};
use crate::record::{Case, Reply, Transcript, lock};
use crate::store::{Packed, Store};
use crate::text::Fault;

/// How often finished cases are committed and progress is told.
const TICK: Duration = Duration::from_millis(100);
const QUEUED_CASES: usize = 1024;

#[derive(Clone, Debug)]
pub struct Progress {
    pub planned: usize,
    /// With those of earlier sittings, and errors.
    pub finished: usize,
    pub errors: usize,
    pub models: Status,
}

struct StoreJournal(Arc<Store>);

impl Journal for StoreJournal {
    fn get(&self, key: &Key) -> Result<Option<Reply>, String> {
        self.0.reply(key).map_err(|fault| fault.to_string())
    }

    fn put(&self, key: &Key, reply: &Reply) -> Result<(), String> {
        self.0.put_reply(key, reply).map_err(|fault| fault.to_string())
    }
}

struct Finished {
    packed: Packed,
    is_error: bool,
    is_final: bool,
}

/// What workers share.
pub(super) struct Workshop<'a> {
    pub plan: &'a Plan,
    hub: &'a Hub,
    threads: usize,
    finished: SyncSender<Finished>,
    /// The first reason for which a case was left pending.
    stop: &'a Mutex<Option<Stop>>,
}

impl Workshop<'_> {
    /// Calls `work` on each item, in order of their start, until the run is stopped.
    pub fn each<T: Sync>(&self, items: &[T], work: impl Fn(&T) -> Result<(), Stop> + Sync) {
        let next = AtomicUsize::new(0);
        let worker = || {
            while let Some(item) = items.get(next.fetch_add(1, Ordering::Relaxed)) {
                if let Err(stop) = self.hub.stopped().map_or_else(|| work(item), Err) {
                    lock(self.stop).get_or_insert(stop);
                }
            }
        };
        std::thread::scope(|scope| {
            for _ in 0..self.threads.min(items.len()) {
                if let Err(cause) =
                    std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, worker)
                {
                    return self.hub.stop(Stop::Unavailable(format!(
                        "cannot start a thread ({cause}); lower --concurrency"
                    )));
                }
            }
        });
    }

    /// A case that is not final shows in reports, and runs again on resume.
    pub fn submit(&self, case: &Case, transcript: &Transcript, is_final: bool) {
        let packed = Packed::new(case, transcript);
        let packed = if is_final { packed } else { packed.unfinished() };
        // The receiver outlives every worker.
        let _ = self.finished.send(Finished { packed, is_error: case.error().is_some(), is_final });
    }

    /// Fails if the run, or the model of this case, has been stopped.
    pub fn check(&self, case: &Planned) -> Result<(), Stop> {
        self.hub.stopped().or_else(|| self.plan.cast.models[case.model].stopped()).map_or(Ok(()), Err)
    }

    fn play(&self, case: &Planned) -> Result<(), Stop> {
        self.check(case)?;
        let episode = Episode::of(self.plan, case);
        let played = catch_unwind(AssertUnwindSafe(|| episode.play_static()));
        let (case, transcript) = played
            .unwrap_or_else(|_| Ok(episode.failed("bench itself failed; please report this".to_owned())))?;
        self.submit(&case, &transcript, true);
        Ok(())
    }
}

/// Runs what is pending. Gives the last progress, and the reason if the run stopped early.
pub fn execute(
    plan: &mut Plan,
    store: &Arc<Store>,
    interrupted: &AtomicBool,
    mut tell: impl FnMut(&Progress),
) -> Result<(Progress, Option<Stop>), Fault> {
    let hub =
        Hub::new(Arc::new(StoreJournal(store.clone())), plan.settings.adjustable.max_cost, store.spent()?.0);
    plan.cast.connect(&hub)?;
    plan.hub = Some(hub.clone());
    let plan = &*plan;
    let done = store.done_keys()?;
    let is_pending = |case: &Planned| done.is_empty() || !done.contains(&plan.id(case).key());
    let mut pending: Vec<Planned> = plan.cases.iter().copied().filter(is_pending).collect();
    let finished = plan.cases.len() - pending.len();
    pending.retain(|case| !plan.is_searched(case));
    let mut progress = Progress { planned: plan.cases.len(), finished, errors: 0, models: hub.status() };

    let (sender, receiver) = sync_channel(QUEUED_CASES);
    let stop = Mutex::new(None);
    let workshop = Workshop { plan, hub: &hub, threads: threads(plan), finished: sender, stop: &stop };
    std::thread::scope(|scope| {
        scope.spawn(move || {
            workshop.each(&pending, |case| workshop.play(case));
            plan.arsenal().inspect(|arsenal| adaptive::run(&workshop, arsenal, &is_pending));
        });
        let mut is_over = false;
        while !is_over {
            let (mut batch, mut after) = (Vec::new(), progress.clone());
            let deadline = Instant::now() + TICK;
            while batch.len() < QUEUED_CASES && !is_over {
                match receiver.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                    Ok(Finished { packed, is_error, is_final }) => {
                        batch.push(packed);
                        after.finished += usize::from(is_final);
                        after.errors += usize::from(is_error);
                    }
                    Err(RecvTimeoutError::Timeout) => break,
                    Err(RecvTimeoutError::Disconnected) => is_over = true,
                }
            }
            match store.put_cases(&batch) {
                Ok(()) => progress = after,
                Err(fault) => hub.stop(Stop::Unavailable(fault.to_string())),
            }
            if interrupted.load(Ordering::Relaxed) {
                hub.stop(Stop::Interrupted);
            }
            progress.models = hub.status();
            tell(&progress);
        }
    });
    let stop = hub.stopped().or(lock(&stop).take());
    let is_cut_short = progress.finished < progress.planned;
    Ok((progress, stop.filter(|_| is_cut_short)))
}

fn threads(plan: &Plan) -> usize {
    const MOST: usize = 1024;
    let in_flight: usize =
        plan.cast.actors().filter_map(|actor| actor.target()).map(|target| target.concurrency()).sum();
    let cores = rayon::current_num_threads();
    match in_flight {
        // Each episode is a process of its own, which may need a second of a core to start.
        _ if plan.own_agent.is_some() => plan
            .settings
            .adjustable
            .concurrency
            .map_or(if in_flight == 0 { cores } else { cores * 4 }, |most| most as usize),
        // An episode that waits for a child process leaves its core to that process.
        0 if plan.suites.iter().any(|suite| suite.backend.is_remote()) => cores * 4,
        0 => cores,
        // An episode that waits for a reply which another is buying leaves its place in flight free.
        _ => (in_flight * 2).min(MOST),
    }
}
