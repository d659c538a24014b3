//! Lazy SMP: all threads deepen on the same position. They share the TT, and spread out through [ABDADA](super::abdada).

use std::panic::resume_unwind;
use std::thread;

use super::experience::Experience;
use super::iteration::{Answer, Root};
use super::memory::threads_that_fit;
use super::worker::{Shared, Worker};
use super::{Limits, Mode, Progress, Report, TranspositionTable};
use crate::eval::Weights;
use crate::game::Position;
use crate::grid::Bitboard;
use crate::stop::Stop;

/// A helper's stack, board and experience, with room to spare.
const BYTES_PER_THREAD: usize = 4 << 20;

/// Everything that a search needs.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub position: &'a Position,
    pub limits: &'a Limits,
    pub mode: Mode,
    pub stop: &'a Stop,
    pub tt: &'a TranspositionTable,
    pub weights: &'a Weights,
    pub threads: usize,
}

/// Searches a position. There is no report only if the board is full.
pub fn search(job: Job<'_>, progress: &mut dyn FnMut(Progress<'_>)) -> Option<Report> {
    job.position.empty_points().next()?;
    let (shared, experience) = (Shared::new(job), job.tt.experience.take_aged());
    let run = if Bitboard::<4>::fits(job.position.size()) { run::<4> } else { run::<8> };
    let answer = thread::scope(|scope| {
        // If the system refuses a thread, the search goes on with fewer.
        let spawn = |_| {
            let (shared, experience) = (&shared, experience.clone());
            thread::Builder::new()
                .spawn_scoped(scope, move || run(shared, experience, false, &mut |_| {}))
                .ok()
        };
        let helpers: Vec<_> =
            (1..threads_that_fit(job.threads, BYTES_PER_THREAD)).filter_map(spawn).collect();
        let finish = shared.finished.on_drop();
        let main = run(&shared, experience, true, progress);
        drop(finish);
        let helpers =
            helpers.into_iter().map(|helper| helper.join().unwrap_or_else(|panic| resume_unwind(panic)));
        // In analysis, only the main thread's move has been put to the prover.
        let is_trusted = |helper: &Answer| job.mode != Mode::Analysis || helper.report.score().is_win();
        helpers.filter(is_trusted).fold(main, best_thread)
    });
    job.tt.experience.save(answer.experience);
    Some(answer.report)
}

/// A helper may have found a better move just before the end, which the main thread had no time to take up.
fn best_thread(main: Answer, helper: Answer) -> Answer {
    let rank = |Answer { report, depth, .. }: &Answer| {
        (report.score().is_win(), *depth, report.depth, report.score())
    };
    let is_better = helper.report.best() != main.report.best() && rank(&helper) > rank(&main);
    if is_better && main.report.lines.len() == 1 && !main.report.score().is_win() {
        Answer { report: Report { lines: helper.report.lines, ..main.report }, ..helper }
    } else {
        main
    }
}

fn run<const WORDS: usize>(
    shared: &Shared<'_>,
    experience: Experience,
    is_main: bool,
    progress: &mut dyn FnMut(Progress<'_>),
) -> Answer {
    Root::new(Worker::<WORDS>::new(shared, experience), is_main, progress).run()
}
