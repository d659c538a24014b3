//! Files of labelled positions.
//!
//! A file is a series of blocks. Each is its length as a little-endian `u32`, and then [sealed](crate::store::seal)
//! [`Row`]s that hold whole games. So files can be joined end to end, and read a block at a time in any order.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use bytemuck::{Pod, Zeroable};
use thiserror::Error;

use crate::game::{Position, Rule};
use crate::grid::{Point, Size};
use crate::store::{Format, SealError, seal, unseal};

const FORMAT: Format = Format { name: "file of labels", magic: *b"5FOLDLBL", version: 1 };
const DAMAGED: SealError = SealError::Damaged(FORMAT.name);
const LENGTH_BYTES: usize = size_of::<u32>();
/// A writer ends its block after the game that reaches this many rows.
pub const BLOCK_ROWS: usize = 4096;
const HOLD_OUT_EVERY: usize = 128;
const LARGEST_BLOCK: usize = 1 << 20;

/// A position. A game is a tree of them in depth-first order, and a row's parent is the latest row with one stone less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Row {
    /// The stones on the board. A row with none starts a game.
    pub stones: u8,
    /// 1 on the line that was played, and 0 on a line from inside a search.
    pub is_played: u8,
    /// The last move, as x and y. At the start of a game, the rule's Gomocup code and the board's side.
    pub last_move: [u8; 2],
    /// The logit of the mover's expected score, in [`STEPS_PER_LOGIT`](Self::STEPS_PER_LOGIT), or one of the two marks below.
    pub value: i8,
    /// The chance of a draw, in 255ths.
    pub draw: u8,
    pub best_move: [u8; 2],
}

impl Row {
    pub const STEPS_PER_LOGIT: f32 = 20.0;
    pub const PROVED_WIN: i8 = i8::MAX;
    pub const UNLABELLED: i8 = i8::MIN;
    pub const NO_MOVE: [u8; 2] = [u8::MAX; 2];

    /// The empty board of a row that starts a game.
    pub fn start(self) -> Option<Position> {
        let [rule, side] = self.last_move;
        Some(Position::new(Size::square(side.into()).ok()?, Rule::from_gomocup_code(rule)?))
    }
}

#[derive(Debug, Error)]
#[error("{}: {fault}", path.display())]
pub struct LabelsError {
    path: PathBuf,
    fault: LabelsFault,
}

#[derive(Debug, Error)]
enum LabelsFault {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Seal(#[from] SealError),
    #[error("a game in it has an unknown rule or size, or a move that cannot be played")]
    Unplayable,
}

/// Where a file's blocks are. It holds none of their rows.
pub struct LabelFile {
    path: PathBuf,
    /// The offset and length of each block's sealed part.
    blocks: Vec<(u64, usize)>,
}

impl LabelFile {
    /// Does this file start as one of labels does?
    pub fn is_labels(path: &Path) -> bool {
        let mut start = [0; LENGTH_BYTES + FORMAT.magic.len()];
        path.is_file()
            && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && start.ends_with(&FORMAT.magic)
    }

    pub fn open(path: &Path) -> Result<Self, LabelsError> {
        let index = || -> Result<_, LabelsFault> {
            let (mut file, mut blocks, mut offset) = (File::open(path)?, Vec::new(), 0);
            let end = file.metadata()?.len();
            while offset < end {
                let mut length = [0; LENGTH_BYTES];
                file.read_exact(&mut length).map_err(|_| DAMAGED)?;
                let length = u32::from_le_bytes(length);
                blocks.push((offset + LENGTH_BYTES as u64, length as usize));
                offset = file.seek(SeekFrom::Current(length.into()))?;
                if offset > end || !(FORMAT.magic.len()..=LARGEST_BLOCK).contains(&(length as usize)) {
                    return Err(DAMAGED.into());
                }
            }
            Ok(blocks)
        };
        let blocks = index().map_err(|fault| LabelsError { path: path.to_owned(), fault })?;
        Ok(Self { path: path.to_owned(), blocks })
    }

    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// The rows of a block, whose games have been checked.
    pub fn block(&self, index: usize) -> Result<Vec<Row>, LabelsError> {
        let read = || -> Result<_, LabelsFault> {
            let ((offset, length), mut file) = (self.blocks[index], File::open(&self.path)?);
            let mut bytes = vec![0; length];
            file.seek(SeekFrom::Start(offset))?;
            file.read_exact(&mut bytes)?;
            let rows: &[Row] = bytemuck::try_cast_slice(unseal(FORMAT, &bytes)?.body).map_err(|_| DAMAGED)?;
            games(rows).all(is_playable).then(|| rows.to_vec()).ok_or(LabelsFault::Unplayable)
        };
        read().map_err(|fault| LabelsError { path: self.path.clone(), fault })
    }
}

/// Is the block with this index kept out of training, to show how well the learning carries over?
pub fn is_held_out(block: usize) -> bool {
    block % HOLD_OUT_EVERY == HOLD_OUT_EVERY - 1
}

/// A block as it is stored.
pub fn encode_block(rows: &[Row]) -> Vec<u8> {
    let sealed = seal(FORMAT, bytemuck::cast_slice(rows));
    [&(sealed.len() as u32).to_le_bytes()[..], &sealed].concat()
}

pub fn games(rows: &[Row]) -> impl Iterator<Item = &[Row]> {
    rows.chunk_by(|_, row| row.stones > 0)
}

fn is_playable(game: &[Row]) -> bool {
    let Some(start) = game[0].start().filter(|_| game[0].stones == 0) else { return false };
    let mut line = Vec::new();
    game[1..].iter().all(|&Row { stones, last_move: [x, y], .. }| {
        line.truncate(usize::from(stones) - 1);
        let is_free = start.size().point(x.into(), y.into()).is_some() && !line.contains(&Point::new(x, y));
        line.push(Point::new(x, y));
        is_free && line.len() == usize::from(stones)
    })
}
