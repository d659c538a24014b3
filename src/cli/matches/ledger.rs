//! Where each finished game goes: into the folder, the standings and the page.

use std::collections::BTreeMap;
use std::path::Path;

use crate::arena::{ArenaError, Folder, Game, Hypothesis, Identity, Saved, Schedule, Settings, Standings};
use crate::cli::output;
use crate::record::Format;

pub struct Ledger {
    pub settings: Settings,
    pub names: Vec<String>,
    pub standings: Standings,
    engines: Vec<Identity>,
    folder: Option<Folder>,
    /// Games stay in memory only if a page is to show them.
    for_page: Option<BTreeMap<u64, Game>>,
}

impl Ledger {
    /// Starts from what the folder already holds.
    pub fn open(
        settings: Settings,
        engines: Vec<Identity>,
        folder: Option<&Path>,
        has_page: bool,
    ) -> anyhow::Result<Self> {
        let standings = Standings::new(Schedule::new(&settings));
        let names = engines.iter().map(|engine| engine.name.clone()).collect();
        let mut ledger = Self {
            settings,
            names,
            standings,
            engines,
            folder: None,
            for_page: has_page.then(BTreeMap::new),
        };
        if let Some(path) = folder {
            let (folder, saved) = Folder::open(path, &ledger.settings)?;
            ledger.resume(folder, saved)?;
        }
        Ok(ledger)
    }

    fn resume(&mut self, mut folder: Folder, saved: Saved) -> anyhow::Result<()> {
        if saved.engines.is_empty() || saved.games.is_empty() {
            folder.save_engines(&self.engines)?;
        } else {
            self.names = saved.engines.iter().map(|engine| engine.name.clone()).collect();
            output::note(format_args!("Resuming after {} games", saved.games.len()));
        }
        self.warn_of_flaws(&saved, "the folder");
        for game in &saved.games {
            self.count(game);
            self.write_files(&folder, game, |extension| !folder.has_file(game.number, extension))?;
        }
        self.folder = Some(folder);
        Ok(())
    }

    /// Adds the games of another folder. A game that is here already counts once, with the result that came first.
    pub fn absorb(&mut self, saved: Saved, path: &Path) -> anyhow::Result<()> {
        self.warn_of_flaws(&saved, &path.display().to_string());
        let before = self.standings.games();
        saved.games.iter().try_for_each(|game| self.add(game, None))?;
        match saved.games.len() as u64 - (self.standings.games() - before) {
            0 => {}
            repeats => output::note(format_args!(
                "{repeats} of the games in {} were already counted",
                path.display()
            )),
        }
        Ok(())
    }

    fn warn_of_flaws(&self, saved: &Saved, source: &str) {
        if saved.damaged > 0 {
            output::warn(format_args!(
                "part of the journal in {source} is damaged, and its games count as not played"
            ));
        }
        for (then, now) in saved.engines.iter().zip(&self.engines) {
            if then.checksum != now.checksum && !saved.games.is_empty() {
                output::warn(format_args!(
                    "the games in {source} were played by another build of {}",
                    then.name
                ));
            }
        }
    }

    pub fn add(&mut self, game: &Game, log: Option<&str>) -> anyhow::Result<()> {
        if !self.count(game) {
            return Ok(());
        }
        if let Some(folder) = &mut self.folder {
            folder.save_game(game)?;
        }
        if let Some(folder) = &self.folder {
            self.write_files(folder, game, |_| true)?;
            log.map(|log| folder.save_file(game.number, "log", log)).transpose()?;
        }
        Ok(())
    }

    fn count(&mut self, game: &Game) -> bool {
        let is_new = self.standings.add(game);
        if let Some(games) = self.for_page.as_mut().filter(|_| is_new) {
            games.insert(game.number, game.clone());
        }
        is_new
    }

    fn write_files(
        &self,
        folder: &Folder,
        game: &Game,
        is_wanted: impl Fn(&str) -> bool,
    ) -> anyhow::Result<()> {
        for format in [Format::Sgf, Format::Psq].into_iter().filter(|format| is_wanted(format.extension())) {
            let record = game.record(&self.settings, &self.names)?;
            folder.save_file(game.number, format.extension(), &format.write(&record).text)?;
        }
        Ok(())
    }

    /// The hypothesis that the test has accepted, if there is a test.
    pub fn accepted(&self) -> Option<Hypothesis> {
        self.settings.sprt?.accepted(self.standings.pairings()[0].pairs)
    }

    pub fn is_decided(&self) -> bool {
        self.accepted().is_some()
    }

    /// Every game in the order of the schedule, if they are kept for a page.
    pub fn games(&self) -> impl Iterator<Item = &Game> {
        self.for_page.iter().flat_map(BTreeMap::values)
    }

    /// Waits until every game is on the disk.
    pub fn sync(&mut self) -> Result<(), ArenaError> {
        self.folder.as_mut().map_or(Ok(()), Folder::sync)
    }
}
