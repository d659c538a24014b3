//! How values that have no form of their own in JSON are kept in a journal.

use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::grid::Point;
use crate::record::SearchNote;

/// As the user would write it.
pub mod as_text {
    use super::{Deserialize, Deserializer, Display, FromStr, Serializer, de};

    pub fn serialize<S: Serializer>(value: &impl Display, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(value)
    }

    pub fn deserialize<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(from: D) -> Result<T, D::Error> {
        String::deserialize(from)?.parse().map_err(de::Error::custom)
    }
}

pub mod as_millis {
    use super::{Deserialize, Deserializer, Duration, Serializer};

    pub fn serialize<S: Serializer>(time: &Duration, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_u64(time.as_millis() as u64)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
        u64::deserialize(from).map(Duration::from_millis)
    }
}

/// As Gomocup writes points, `7,7 8,6`, which needs no board size.
pub mod as_points {
    use super::{Deserialize, Deserializer, Point, Serializer, de};

    pub fn serialize<S: Serializer>(points: &[Point], to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&points.iter().map(Point::to_string).collect::<Vec<_>>().join(" "))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Point>, D::Error> {
        let point = |word: &str| {
            let (x, y) = word.split_once(',')?;
            Some(Point::new(x.parse().ok()?, y.parse().ok()?))
        };
        let not_a_point = |word| de::Error::custom(format!("'{word}' is not a point"));
        let text = String::deserialize(from)?;
        text.split_whitespace().map(|word| point(word).ok_or_else(|| not_a_point(word))).collect()
    }
}

#[derive(Serialize, Deserialize)]
struct Points(#[serde(with = "as_points")] Vec<Point>);

pub mod as_point_lists {
    use super::{Deserialize, Deserializer, Point, Points, Serializer};

    pub fn serialize<S: Serializer>(lists: &[Vec<Point>], to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(lists.iter().cloned().map(Points))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Vec<Point>>, D::Error> {
        Ok(Vec::deserialize(from)?.into_iter().map(|Points(points)| points).collect())
    }
}

/// As a game's comments have them. An engine that said nothing has an empty text.
pub mod as_search_notes {
    use super::{Deserialize, Deserializer, SearchNote, Serializer};

    pub fn serialize<S: Serializer>(notes: &[SearchNote], to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(notes.iter().map(SearchNote::to_string))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<SearchNote>, D::Error> {
        Ok(Vec::<String>::deserialize(from)?.iter().map(|text| text.parse().unwrap_or_default()).collect())
    }
}
