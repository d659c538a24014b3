//! Rating lists, from games that were played anywhere.

use std::collections::BTreeMap;

use ahash::{AHashMap, AHashSet};

use super::EloEstimate;
use super::stats::{Fit, Sample};
use crate::game::{Colour, Outcome, Rule};
use crate::grid::{Point, Size};
use crate::record::{Record, result_as_pgn};

/// In the order of the counts of results.
const OUTCOMES: [Outcome; 3] = [Outcome::Win(Colour::Black), Outcome::Draw, Outcome::Win(Colour::White)];

/// Games from which to fit ratings. A player is known by name, and each rule and board gets a list of its own.
///
/// ```
/// use fivefold::arena::RatingPool;
/// use fivefold::grid::Size;
/// use fivefold::record::GameFile;
///
/// let file = GameFile::from_bytes(b"(;GM[4]PB[a]PW[b]RE[B+R];B[hh])(;GM[4]PB[b]PW[a]RE[W+R];B[hh])".to_vec())?;
/// let mut pool = RatingPool::default();
/// for game in file.games(Size::default()) {
///     pool.add(&game?.record).expect("each game has players and a result");
/// }
/// let list = &pool.lists([("b", 1000.0)])[0];
/// assert_eq!((list.games, list.ratings[0].name.as_str()), (2, "a"));
/// assert!(list.ratings[0].estimate.elo > 1000.0);
/// # Ok::<(), fivefold::record::ReadError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct RatingPool {
    groups: Vec<Group>,
}

/// Why a game does not count towards ratings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[non_exhaustive]
pub enum Unrated {
    /// A name is missing, or both are the same.
    #[error("without two different players")]
    Players,
    /// Neither the record nor its last position has a result.
    #[error("without a result")]
    NoResult,
    /// The same players have made the same moves, with the same result, in a game that counts.
    #[error("that repeated another move for move")]
    Repeated,
    /// Its list would have more than [`RatingPool::MAX_PLAYERS`].
    #[error("beyond the limit of {} players in a list", RatingPool::MAX_PLAYERS)]
    TooManyPlayers,
}

/// The ratings under one rule on one board.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RatingList {
    /// `None` for games that do not state it.
    pub rule: Option<Rule>,
    /// The board.
    pub size: Size,
    /// The games between the rated players.
    pub games: u64,
    /// From the strongest down.
    pub ratings: Vec<Rating>,
    /// The names whose ratings were fixed.
    pub anchors: Vec<String>,
    /// What having Black is worth.
    pub black_advantage: EloEstimate,
    /// The players whom no chain of games links to the rated ones.
    pub unconnected: Vec<String>,
}

/// One player's place in a [`RatingList`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rating {
    /// The name in the games.
    pub name: String,
    /// The interval is of the distance from the anchors, or else from the mean. The LOS is over the next player down.
    pub estimate: EloEstimate,
    /// Wins, draws and losses against each opponent, who is given by an index into the list.
    pub results: BTreeMap<usize, [u64; 3]>,
}

/// The games of one list.
#[derive(Clone, Debug)]
struct Group {
    rule: Option<Rule>,
    size: Size,
    names: Vec<String>,
    indices: AHashMap<String, usize>,
    /// Black's wins, draws and losses, by Black and White.
    results: BTreeMap<[usize; 2], [u64; 3]>,
    seen: AHashSet<([usize; 2], usize, Vec<Point>)>,
}

impl RatingPool {
    /// The most players under one rule on one board. The time to rate them can grow with the cube of their number.
    pub const MAX_PLAYERS: usize = 10_000;

    /// Counts a game, or says why not.
    pub fn add(&mut self, record: &Record) -> Result<(), Unrated> {
        let name = |colour| record.players[colour].as_deref().map(str::trim).filter(|name| !name.is_empty());
        let names = name(Colour::Black).zip(name(Colour::White)).filter(|(black, white)| black != white);
        let names = <[&str; 2]>::from(names.ok_or(Unrated::Players)?);
        let outcome = record.result.or_else(|| record.final_position().outcome());
        let result = OUTCOMES.iter().position(|&known| Some(known) == outcome).ok_or(Unrated::NoResult)?;
        let group = self.group(record.rule, record.size());
        let newcomers = names.iter().filter(|&&name| !group.indices.contains_key(name)).count();
        if group.names.len() + newcomers > Self::MAX_PLAYERS {
            return Err(Unrated::TooManyPlayers);
        }
        let players = names.map(|name| group.index(name));
        let moves: Vec<_> = record.moves().map(|(stone, _)| stone.point).collect();
        // A bare result has nothing by which to tell it from another.
        if !moves.is_empty() && !group.seen.insert((players, result, moves)) {
            return Err(Unrated::Repeated);
        }
        group.results.entry(players).or_default()[result] += 1;
        Ok(())
    }

    /// The lists, from the one with the most games down.
    ///
    /// Each of the `anchors` is a name, and the rating that it has in any list in which it has played. The players who
    /// are linked to an anchor are rated. In a list without one the largest linked set is, with a mean of 0.
    pub fn lists<'a>(&self, anchors: impl IntoIterator<Item = (&'a str, f64)>) -> Vec<RatingList> {
        let anchors: Vec<_> = anchors.into_iter().collect();
        let mut lists: Vec<_> = self.groups.iter().map(|group| group.list(&anchors)).collect();
        lists.sort_by_key(|list| std::cmp::Reverse(list.games));
        lists
    }

    /// Every result that counts, as PGN without moves, for programs such as Ordo. `Event` names the rule and the board.
    pub fn pgn(&self) -> String {
        let mut text = String::new();
        for group in &self.groups {
            for (players, counts) in &group.results {
                let names = players.map(|player| group.names[player].as_str());
                for (&count, outcome) in counts.iter().zip(OUTCOMES) {
                    text += &result_as_pgn(group.rule, group.size, names, outcome).repeat(count as usize);
                }
            }
        }
        text
    }

    fn group(&mut self, rule: Option<Rule>, size: Size) -> &mut Group {
        let found = self.groups.iter().position(|group| (group.rule, group.size) == (rule, size));
        let index = found.unwrap_or_else(|| {
            let (names, indices, results, seen) = Default::default();
            self.groups.push(Group { rule, size, names, indices, results, seen });
            self.groups.len() - 1
        });
        &mut self.groups[index]
    }
}

impl Group {
    fn index(&mut self, name: &str) -> usize {
        *self.indices.entry(name.to_owned()).or_insert_with(|| {
            self.names.push(name.to_owned());
            self.names.len() - 1
        })
    }

    /// Each player's wins, draws and losses against each opponent.
    fn head_to_head(&self) -> Vec<BTreeMap<usize, [u64; 3]>> {
        let mut all = vec![BTreeMap::new(); self.names.len()];
        for (&[black, white], &[wins, draws, losses]) in &self.results {
            for (player, opponent, counts) in
                [(black, white, [wins, draws, losses]), (white, black, [losses, draws, wins])]
            {
                let totals: &mut [u64; 3] = all[player].entry(opponent).or_default();
                totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
            }
        }
        all
    }

    fn list(&self, anchors: &[(&str, f64)]) -> RatingList {
        let anchors: Vec<_> =
            anchors.iter().filter_map(|&(name, elo)| Some((*self.indices.get(name)?, elo))).collect();
        let head_to_head = self.head_to_head();
        let members = linked_set(&head_to_head, anchors.iter().map(|&(player, _)| player).collect());
        let member = |player: usize| members.binary_search(&player).ok();
        let (mut samples, mut games) = (Vec::new(), 0);
        for (&players, counts) in &self.results {
            let [Some(black), Some(white)] = players.map(member) else { continue };
            let mut sample = Sample::new([black, white], true);
            counts.iter().zip([1.0, 0.5, 0.0]).for_each(|(&count, score)| sample.add(score, count as f64));
            samples.push(sample);
            games += counts.iter().sum::<u64>();
        }
        // Each player brings half an unplayed level game, shared among the opponents.
        for (index, &player) in members.iter().enumerate() {
            let share = 0.5 / head_to_head[player].len() as f64;
            let opponents = head_to_head[player].keys().filter_map(|&opponent| member(opponent));
            samples.extend(opponents.map(|opponent| Sample::new([index, opponent], false).with_prior(share)));
        }
        let anchors: Vec<_> =
            anchors.iter().filter_map(|&(player, elo)| Some((member(player)?, elo))).collect();
        let fit = Fit::new(members.len(), samples, &anchors);
        let ranking = fit.ranking((0..members.len()).collect());
        let ranked: Vec<_> =
            ranking.into_iter().map(|(index, estimate)| (members[index], estimate)).collect();
        let ranks: AHashMap<_, _> =
            ranked.iter().enumerate().map(|(rank, &(player, _))| (player, rank)).collect();
        let rating = |(player, estimate): (usize, EloEstimate)| Rating {
            name: self.names[player].clone(),
            estimate,
            results: head_to_head[player]
                .iter()
                .map(|(opponent, &counts)| (ranks[opponent], counts))
                .collect(),
        };
        let unconnected = (0..self.names.len()).filter(|&player| member(player).is_none());
        RatingList {
            rule: self.rule,
            size: self.size,
            games,
            ratings: ranked.into_iter().map(rating).collect(),
            anchors: anchors.iter().map(|&(index, _)| self.names[members[index]].clone()).collect(),
            black_advantage: fit.black_advantage(),
            unconnected: unconnected.map(|player| self.names[player].clone()).collect(),
        }
    }
}

/// The players, in order, whom games link to any of the `anchors`, or else the largest set that games link.
fn linked_set(opponents: &[BTreeMap<usize, [u64; 3]>], anchors: Vec<usize>) -> Vec<usize> {
    let (mut is_reached, mut largest) = (vec![false; opponents.len()], Vec::new());
    let starts = if anchors.is_empty() {
        (0..opponents.len()).map(|player| vec![player]).collect()
    } else {
        vec![anchors]
    };
    for mut waiting in starts {
        let mut set = Vec::new();
        while let Some(player) = waiting.pop() {
            if !std::mem::replace(&mut is_reached[player], true) {
                set.push(player);
                waiting.extend(opponents[player].keys());
            }
        }
        if set.len() > largest.len() {
            largest = set;
        }
    }
    largest.sort_unstable();
    largest
}
