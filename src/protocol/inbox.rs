//! The requests that have been read and not yet obeyed.

use std::collections::VecDeque;
use std::io;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use super::refusal::Refusal;
use crate::stopwatch::Stopwatch;

/// With this many requests waiting, reading pauses, so a flood of input costs no memory.
const CAPACITY: usize = 256;

pub struct Request<C> {
    pub command: Result<C, Refusal>,
    /// Started when its first line was read.
    pub arrived: Stopwatch,
}

pub struct Mail<C> {
    pub requests: VecDeque<Request<C>>,
    has_ended: bool,
}

impl<C> Mail<C> {
    /// Is it certain that nothing new will arrive before a request is taken?
    pub fn is_shut(&self) -> bool {
        self.has_ended || self.requests.len() >= CAPACITY
    }
}

pub struct Inbox<C> {
    mail: Mutex<Mail<C>>,
    changed: Condvar,
}

impl<C: Send + 'static> Inbox<C> {
    /// An inbox that only its owner fills, so that nothing is ever waited for.
    pub fn shut() -> Self {
        Self::new(true)
    }

    fn new(has_ended: bool) -> Self {
        Self { mail: Mutex::new(Mail { requests: VecDeque::new(), has_ended }), changed: Condvar::new() }
    }

    /// Starts the thread that reads `requests`. It is never joined, as it may be blocked on input for ever.
    pub fn open(requests: impl Iterator<Item = Request<C>> + Send + 'static) -> io::Result<Arc<Self>> {
        let inbox = Arc::new(Self::new(false));
        let filling = Arc::clone(&inbox);
        thread::Builder::new().spawn(move || {
            for request in requests {
                filling.wait_until(|mail| !mail.is_shut()).requests.push_back(request);
                filling.changed.notify_all();
            }
            filling.lock().has_ended = true;
            filling.changed.notify_all();
        })?;
        Ok(inbox)
    }

    /// Waits for the next request. There is none once the input has ended.
    pub fn take(&self) -> Option<Request<C>> {
        let request =
            self.wait_until(|mail| mail.has_ended || !mail.requests.is_empty()).requests.pop_front();
        self.changed.notify_all();
        request
    }

    /// Asks `is_ready` now, and again whenever mail arrives or [`wake`](Self::wake) is called.
    pub fn wait_until(&self, mut is_ready: impl FnMut(&mut Mail<C>) -> bool) -> MutexGuard<'_, Mail<C>> {
        let is_waiting = |mail: &mut Mail<C>| {
            let before = mail.requests.len();
            let is_ready = is_ready(mail);
            if mail.requests.len() < before {
                self.changed.notify_all();
            }
            !is_ready
        };
        self.changed.wait_while(self.lock(), is_waiting).unwrap_or_else(PoisonError::into_inner)
    }

    pub fn wake(&self) {
        // Holding the lock rules out a waiter that has asked its question but is not yet asleep.
        let _mail = self.lock();
        self.changed.notify_all();
    }

    pub fn lock(&self) -> MutexGuard<'_, Mail<C>> {
        self.mail.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
