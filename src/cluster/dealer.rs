//! Deals the pairs of an SPRT or a tuning run to one of its shards.
//!
//! These shards have no fixed shares. Each takes the lowest pair that nobody is playing, so the run goes on in order
//! however many of them are running, queued or dead.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{iter, thread};

use super::leases::{self, Leases};
use super::{ClusterError, Folder};
use crate::arena::MatchError;
use crate::arena::joined::Joined;
use crate::stop::Stop;
use crate::store::Shard;

/// How often a shard renews its leases, and looks whether the run is over. It also looks before each pair.
const WATCH_INTERVAL: Duration = Duration::from_secs(leases::TERM.as_secs() / 6);
/// How often a shard with nothing to play looks, while others play the last pairs.
const IDLE_INTERVAL: Duration = Duration::from_secs(1);

pub struct Dealer<Run> {
    run: Run,
    leases: Leases,
    /// Every pair below this one had ended or had a lease when it was last tried.
    next_pair: u64,
    stop: Stop,
    failure: Option<ClusterError>,
}

impl<Run: Joined> Dealer<Run> {
    /// `stop` must also stop the games. The dealer sets it once the run is over.
    pub fn new(run: Run, folder: &Folder, shard: Shard, stop: Stop) -> Result<Self, ClusterError> {
        Ok(Self { run, leases: Leases::new(folder.leases(), shard)?, next_pair: 0, stop, failure: None })
    }

    /// Gives pairs to `play`, which must save their results in one of the run's folders, until the run is over.
    pub fn play(
        self,
        mut play: impl FnMut(&mut (dyn Iterator<Item = Run::Task> + Send)) -> Result<(), MatchError>,
    ) -> Result<Run, ClusterError>
    where
        Run::Task: Send,
    {
        let (stop, dealer) = (self.stop.clone(), Mutex::new(self));
        let played = thread::scope(|scope| {
            let (_is_playing, has_finished) = mpsc::channel::<()>();
            let dealer = &dealer;
            scope.spawn(move || {
                while has_finished.recv_timeout(WATCH_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    lock(dealer).attempt(|dealer| dealer.catch_up().and_then(|()| dealer.leases.renew()));
                }
            });
            let deal = || lock(dealer).attempt(Self::deal).flatten();
            while !stop.is_requested() {
                match deal() {
                    Some(first) => play(&mut iter::once(first).chain(iter::from_fn(deal)))?,
                    None if stop.is_requested() => {}
                    None => thread::sleep(IDLE_INTERVAL),
                }
            }
            Ok::<_, MatchError>(())
        });
        let mut dealer = dealer.into_inner().unwrap_or_else(PoisonError::into_inner);
        dealer.attempt(Self::catch_up);
        dealer.failure.map_or(Ok(played?), Err)?;
        if dealer.run.is_over() { Ok(dealer.run) } else { Err(MatchError::Stopped.into()) }
    }

    /// A failure stops the games, and is kept for when they have ended.
    fn attempt<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T, ClusterError>) -> Option<T> {
        let outcome = step(self).inspect_err(|_| self.stop.request());
        outcome.map_err(|error| self.failure.get_or_insert(error)).ok()
    }

    fn catch_up(&mut self) -> Result<(), ClusterError> {
        self.run.catch_up()?;
        self.leases.forget_ended(|pair| self.run.has_ended(pair));
        if self.run.is_over() {
            self.stop.request();
        }
        Ok(())
    }

    /// The pair that holds up the count is tried first. If its shard has died, that has left others after it.
    fn deal(&mut self) -> Result<Option<Run::Task>, ClusterError> {
        self.catch_up()?;
        if self.stop.is_requested() {
            return Ok(None);
        }
        let (first, end) = (self.run.counted_games() / 2, self.run.scheduled_games().div_ceil(2));
        for pair in iter::once(first).chain(self.next_pair.max(first + 1)..end) {
            if !self.run.has_ended(pair) && self.leases.take(pair)? {
                self.next_pair = pair + 1;
                return Ok(Some(self.run.task(pair)));
            }
        }
        self.next_pair = end;
        Ok(None)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
