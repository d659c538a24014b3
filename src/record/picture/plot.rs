//! A line plot against the number of games, as SVG for a [`Page`](super::Page).

use super::escape;

const WIDTH: f64 = 640.0;
const HEIGHT: f64 = 200.0;
/// The room for the labels on the left and below, and for the ends of labels on the other two sides.
const MARGINS: [f64; 4] = [52.0, 24.0, 24.0, 8.0];
const MOST_TICKS: f64 = 6.0;
/// They can be told apart on white and on black.
const COLOURS: [&str; 8] =
    ["#2f6fde", "#e07b00", "#1a9e5c", "#d92d20", "#9b59d0", "#0aa5b5", "#a8763e", "#d6569e"];

/// Points that are not finite are left out.
#[derive(Clone, Debug, Default)]
pub struct Plot {
    pub caption: String,
    pub curves: Vec<Curve>,
    /// Dashed lines, which are always in view.
    pub levels: Vec<f64>,
}

#[derive(Clone, Debug, Default)]
pub struct Curve {
    /// It is shown if there are several curves.
    pub name: String,
    /// The games so far, and the value.
    pub points: Vec<[f64; 2]>,
    /// The games so far, and the ends of an interval. It may be cut off by the frame.
    pub band: Vec<[f64; 3]>,
}

/// Maps values to coordinates.
struct Axis {
    values: [f64; 2],
    ends: [f64; 2],
}

impl Axis {
    fn at(&self, value: f64) -> f64 {
        let ([low, high], [start, end]) = (self.values, self.ends);
        start + (end - start) * ((value - low) / (high - low)).clamp(0.0, 1.0)
    }

    /// Round numbers with their labels, at least `least_step` apart.
    fn ticks(&self, least_step: f64) -> impl Iterator<Item = (f64, String)> {
        let [low, high] = self.values;
        let rough = ((high - low) / MOST_TICKS).max(least_step);
        let unit = 10_f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0]
            .map(|factor| factor * unit)
            .into_iter()
            .find(|&step| step >= rough)
            .unwrap_or(10.0 * unit);
        let decimals = (-step.log10().floor()).max(0.0) as usize;
        ((low / step).ceil() as i64..=(high / step).floor() as i64)
            .map(move |index| (self.at(index as f64 * step), format!("{:.decimals$}", index as f64 * step)))
    }
}

impl Plot {
    /// A `figure`, or nothing if no curve has two points.
    pub(super) fn html(&self) -> String {
        let Some((x, y)) = self.axes() else { return String::new() };
        let ([left, right], [bottom, _]) = (x.ends, y.ends);
        let mut svg = String::new();
        for (at, label) in y.ticks(0.0) {
            svg += &format!(r#"<path class="grid" d="M{left} {at:.1}H{right}"/>"#);
            svg += &format!(
                r#"<text x="{}" y="{at:.1}" dy=".35em" text-anchor="end">{label}</text>"#,
                left - 6.0
            );
        }
        for (at, label) in x.ticks(1.0) {
            svg += &format!(r#"<text x="{at:.1}" y="{}" text-anchor="middle">{label}</text>"#, bottom + 17.0);
        }
        for &level in &self.levels {
            svg += &format!(r#"<path class="level" d="M{left} {:.1}H{right}"/>"#, y.at(level));
        }
        let mut caption = escape(&self.caption);
        let place = |[games, value]: [f64; 2]| format!("{:.1},{:.1} ", x.at(games), y.at(value));
        for (curve, colour) in self.curves.iter().zip(COLOURS.iter().cycle()) {
            let upper = curve.band.iter().map(|&[games, _, high]| [games, high]);
            let lower = curve.band.iter().rev().map(|&[games, low, _]| [games, low]);
            let (band, line): (String, String) =
                (upper.chain(lower).map(place).collect(), curve.finite().map(place).collect());
            svg += &format!(
                r#"<polygon fill="{colour}" points="{band}"/><polyline stroke="{colour}" points="{line}"/>"#
            );
            if self.curves.len() > 1 {
                caption +=
                    &format!(r#" <span><b style="color:{colour}">■</b> {}</span>"#, escape(&curve.name));
            }
        }
        format!(
            "<figure class=\"plot\"><svg viewBox=\"0 0 {WIDTH} {HEIGHT}\" role=\"img\">{svg}</svg><figcaption>{caption}</figcaption></figure>\n"
        )
    }

    fn axes(&self) -> Option<(Axis, Axis)> {
        self.curves.iter().find_map(|curve| curve.finite().nth(1))?;
        let points = || self.curves.iter().flat_map(Curve::finite);
        let last_intervals =
            self.curves.iter().filter_map(|curve| curve.band.last()).flat_map(|&[_, low, high]| [low, high]);
        let values =
            points().map(|[_, value]| value).chain(last_intervals).chain(self.levels.iter().copied());
        let widen = |[low, high]: [f64; 2], value: f64| [low.min(value), high.max(value)];
        let [low, high] = values.filter(|value| value.is_finite()).fold([f64::MAX, f64::MIN], widen);
        let slack = if high > low { 0.05 * (high - low) } else { 1.0 };
        let [left, below, right, above] = MARGINS;
        Some((
            Axis {
                values: points().map(|[games, _]| games).fold([0.0, 1.0], widen),
                ends: [left, WIDTH - right],
            },
            Axis { values: [low - slack, high + slack], ends: [HEIGHT - below, above] },
        ))
    }
}

impl Curve {
    fn finite(&self) -> impl Iterator<Item = [f64; 2]> {
        self.points.iter().copied().filter(|[_, value]| value.is_finite())
    }
}
