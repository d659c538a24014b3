//! The connection to the client, and how its input is handled during a search.
//!
//! Each search looks through the waiting requests for a stop, but leaves it in the queue. The stop is dropped only
//! when it reaches the front. So it ends every search that was asked for before it, and none that is asked for after it.

use std::any::Any;
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use super::inbox::{Inbox, Mail, Request};
use super::interrupter::Interrupter;
use super::output::Output;
use crate::engine::Stop;
use crate::stopwatch::Stopwatch;

/// Only the pages that a search touches are ever committed.
const SEARCH_STACK_BYTES: usize = 16 << 20;

/// What a command means for a search that is under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Urgency {
    /// It waits for its turn.
    None,
    /// It is answered at once with these lines.
    Ping(&'static [&'static str]),
    /// It moves on to another position or search, so it ends a search that has no limit.
    Supersedes,
    /// It ends the search.
    Stops,
    /// It ends the search, and then the conversation.
    Quits,
}

impl Urgency {
    fn stops(self) -> bool {
        matches!(self, Self::Stops | Self::Quits)
    }

    fn ends_unlimited_search(self) -> bool {
        self == Self::Supersedes || self.stops()
    }
}

pub trait Command: Send + 'static {
    fn urgency(&self) -> Urgency;
}

impl<C: Command> Request<C> {
    pub fn urgency(&self) -> Urgency {
        self.command.as_ref().map_or(Urgency::None, C::urgency)
    }
}

/// What ends a search, besides a stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Its own limits.
    Limited,
    /// Having nothing left to find, a command that supersedes it, or the end of input.
    Unlimited,
    /// As `Unlimited`, but the answer is held back even when nothing is left to find.
    Held,
    /// Any input at all.
    Idle,
}

pub struct Link<C> {
    inbox: Arc<Inbox<C>>,
    /// Only a link without threads has one.
    interrupter: Option<Interrupter>,
    pub output: Output,
}

impl<C: Command> Link<C> {
    /// A link that reads `requests` on one thread, and searches on another.
    pub fn reading(
        requests: impl Iterator<Item = Request<C>> + Send + 'static,
        output: Output,
    ) -> io::Result<Self> {
        Ok(Self { inbox: Inbox::open(requests)?, interrupter: None, output })
    }

    /// A link that has only the requests that are [delivered](Self::deliver), and searches on the caller's thread.
    pub fn on_one_thread(output: Output, interrupter: Interrupter) -> Self {
        Self { inbox: Arc::new(Inbox::shut()), interrupter: Some(interrupter), output }
    }

    pub fn deliver(&self, requests: impl Iterator<Item = Request<C>>) {
        self.inbox.lock().requests.extend(requests);
    }

    /// Waits for the next request. There is none once the input has ended.
    pub fn next_request(&self) -> io::Result<Option<Request<C>>> {
        self.output.status()?;
        Ok(self.inbox.take())
    }

    pub fn is_idle(&self) -> bool {
        !must_stop(&self.inbox.lock(), Ending::Idle)
    }

    /// Takes the command that ended an unlimited search, if `is_wanted` holds for it, and tells when it arrived.
    pub fn take_interruption(&self, is_wanted: impl Fn(&C) -> bool) -> Option<Stopwatch> {
        let requests = &mut self.inbox.lock().requests;
        let first = requests.iter().position(|request| request.urgency().ends_unlimited_search())?;
        let is_wanted = requests[first].command.as_ref().is_ok_and(is_wanted);
        if is_wanted { requests.remove(first).map(|request| request.arrived) } else { None }
    }

    /// Runs `job`, and stops it as `ending` says. If the job fails to run, the error says why.
    pub fn think<T: Send>(&self, ending: Ending, job: impl FnOnce(&Stop) -> T + Send) -> Result<T, String> {
        let Some(stop) = self.interrupter.as_ref().map(Interrupter::begin) else {
            let stop = Stop::new();
            return self.think_on_thread(ending, &stop, || job(&stop));
        };
        self.poll_input(&mut self.inbox.lock(), ending, &stop);
        panic::catch_unwind(AssertUnwindSafe(|| job(&stop))).map_err(|panic| message_of(&*panic))
    }

    /// Runs `job` on a thread of its own, and watches the input meanwhile.
    fn think_on_thread<T: Send>(
        &self,
        ending: Ending,
        stop: &Stop,
        job: impl FnOnce() -> T + Send,
    ) -> Result<T, String> {
        let is_done = AtomicBool::new(false);
        thread::scope(|scope| {
            let worker = thread::Builder::new().stack_size(SEARCH_STACK_BYTES).spawn_scoped(scope, || {
                let _announce = Announce { is_done: &is_done, inbox: &self.inbox };
                job()
            });
            let worker = worker.map_err(|error| error.to_string())?;
            drop(self.inbox.wait_until(|mail| {
                self.poll_input(mail, ending, stop);
                is_done.load(Ordering::Relaxed) && (ending != Ending::Held || stop.is_requested())
            }));
            worker.join().map_err(|panic| message_of(&*panic))
        })
    }

    fn poll_input(&self, mail: &mut Mail<C>, ending: Ending, stop: &Stop) {
        // A ping ends pondering instead, and is then answered in full like any other request.
        if ending != Ending::Idle {
            self.answer_pings(mail);
        }
        if must_stop(mail, ending) {
            stop.request();
        }
    }

    /// A ping that follows a stop waits, as it asks whether the search has ended.
    fn answer_pings(&self, mail: &mut Mail<C>) {
        let mut is_stopping = false;
        mail.requests.retain(|request| match request.urgency() {
            Urgency::Ping(answer) if !is_stopping => {
                answer.iter().for_each(|line| self.output.line(line));
                false
            }
            other => {
                is_stopping |= other.stops();
                true
            }
        });
    }
}

fn must_stop<C: Command>(mail: &Mail<C>, ending: Ending) -> bool {
    let mut urgencies = mail.requests.iter().map(Request::urgency);
    match ending {
        Ending::Limited => urgencies.any(Urgency::stops),
        Ending::Unlimited | Ending::Held => mail.is_shut() || urgencies.any(Urgency::ends_unlimited_search),
        Ending::Idle => mail.is_shut() || !mail.requests.is_empty(),
    }
}

fn message_of(panic: &(dyn Any + Send)) -> String {
    let text = panic.downcast_ref::<&str>().copied().or(panic.downcast_ref::<String>().map(String::as_str));
    text.unwrap_or("a panic").to_owned()
}

/// Tells the thread that watches the input that the job is over, even if it panics.
struct Announce<'a, C: Command> {
    is_done: &'a AtomicBool,
    inbox: &'a Inbox<C>,
}

impl<C: Command> Drop for Announce<'_, C> {
    fn drop(&mut self) {
        self.is_done.store(true, Ordering::Relaxed);
        self.inbox.wake();
    }
}
