//! Lines from a terminal or a pipe, and what Ctrl-C does.
//!
//! At a terminal's prompt Ctrl-C is only a key, and clears the line. A signal stops the search if one is running.
//! Otherwise it ends the program, after saying how to get the game back.

use std::io::{self, BufRead, IsTerminal};
use std::process;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use crate::cli::interrupt::on_interrupt;
use crate::cli::output;
use crate::record::text;
use crate::stop::Stop;

/// What shells report for a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

pub struct Console {
    /// Only on a terminal.
    editor: Option<DefaultEditor>,
    shared: Arc<Mutex<SignalState>>,
}

/// What the signal handler needs.
#[derive(Default)]
struct SignalState {
    search: Option<Stop>,
    exit_message: Option<String>,
}

fn lock(shared: &Mutex<SignalState>) -> MutexGuard<'_, SignalState> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Console {
    pub fn open() -> Result<Self> {
        let is_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
        let editor = is_terminal.then(DefaultEditor::new).transpose()?;
        let shared = Arc::new(Mutex::new(SignalState::default()));
        let for_handler = Arc::clone(&shared);
        let on_signal = move || {
            let shared = lock(&for_handler);
            if let Some(stop) = &shared.search {
                return stop.request();
            }
            shared.exit_message.iter().for_each(output::note);
            process::exit(INTERRUPTED);
        };
        on_interrupt(on_signal)?;
        Ok(Self { editor, shared })
    }

    pub fn is_interactive(&self) -> bool {
        self.editor.is_some()
    }

    /// Sets what to print if a signal ends the program.
    pub fn set_exit_message(&self, message: Option<String>) {
        lock(&self.shared).exit_message = message;
    }

    /// Runs `search`, and returns `None` if Ctrl-C stopped it.
    pub fn interruptible<T>(&self, search: impl FnOnce(&Stop) -> Option<T>) -> Option<T> {
        let stop = Stop::new();
        lock(&self.shared).search = Some(stop.clone());
        let found = search(&stop);
        lock(&self.shared).search = None;
        found.filter(|_| !stop.is_requested())
    }

    /// Any answer but yes is no.
    pub fn confirm(&mut self, question: &str) -> Result<bool> {
        let answer = self.read_line(&format!("{question} [y/N] "))?.unwrap_or_default();
        Ok(["y", "yes"].iter().any(|yes| answer.trim().eq_ignore_ascii_case(yes)))
    }

    /// The next line, or `None` at the end of the input.
    pub fn read_line(&mut self, prompt: &str) -> Result<Option<String>> {
        let Some(editor) = &mut self.editor else {
            let line = io::stdin().lock().split(b'\n').next().transpose()?;
            return Ok(line.map(text::decode));
        };
        loop {
            match editor.readline(prompt) {
                Ok(line) => {
                    editor.add_history_entry(&line)?;
                    return Ok(Some(line));
                }
                Err(ReadlineError::Interrupted) => {
                    output::print("The game is still here. Type quit to leave.")?
                }
                Err(ReadlineError::Eof) => return Ok(None),
                Err(error) => return Err(error.into()),
            }
        }
    }
}
