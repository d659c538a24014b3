//! Adds game files to a renju book, scores its first positions by search, and prints its main line.
//!
//! ```sh
//! cargo run --release --example book_tool -- my.book [GAMES...]
//! ```

use std::env;
use std::error::Error;
use std::path::PathBuf;

use fivefold::book::Book;
use fivefold::game::{Position, Rule};
use fivefold::grid::Size;
use fivefold::preparation::BookGrowth;
use fivefold::record::GameFile;
use fivefold::stop::Stop;

const PLIES: usize = 10;

fn main() -> Result<(), Box<dyn Error>> {
    let mut paths = env::args_os().skip(1).map(PathBuf::from);
    let book_path = paths.next().ok_or("usage: book_tool BOOK [GAMES...]")?;
    let (size, rule) = (Size::default(), Rule::Renju);

    let mut book = Book::load_or_new(&book_path)?;
    for path in paths {
        for game in GameFile::open(&path)?.games(size) {
            let mut record = game?.record;
            record.rule.get_or_insert(rule);
            book.add_record(&record, PLIES);
        }
    }
    book.save(&book_path)?;

    let mut growth = BookGrowth::new(size, rule);
    (growth.positions, growth.plies, growth.nodes) = (50, PLIES, 50_000);
    let searches = growth.run(&book_path, &Stop::new(), |progress| {
        eprint!("\r{} of {} positions", progress.searched, progress.planned);
    })?;
    eprintln!("\r{searches} positions were searched");

    let (book, mut position) = (Book::load(&book_path)?, Position::new(size, rule));
    while let Some(best) = book.probe(&position).and_then(|entry| entry.playable().first().copied()) {
        let score = best.score.map_or_else(|| "-".to_owned(), |score| score.to_string());
        println!("{:<4} {score:>6} {:>5} games", size.name(best.point), best.tally.games);
        position.play(best.point)?;
    }
    Ok(())
}
