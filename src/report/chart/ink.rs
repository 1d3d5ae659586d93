//! The marks that charts are made of.

use crate::report::markup::escaped;

pub(super) const INK: &str = "#24292f";
pub(super) const GRID: &str = "#e4e7eb";

/// Okabe and Ito's colours, which the colour-blind can tell apart, and then five of Paul Tol's.
const COLOURS: [&str; 12] = [
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#222222", "#e69f00", "#56b4e9", "#882255",
    "#999933", "#332288", "#888888", "#117733",
];
/// Markers and dashes tell series apart in grey.
const MARKERS: [&str; 5] = [
    "m-3.4 0a3.4 3.4 0 1 0 6.8 0a3.4 3.4 0 1 0-6.8 0z",
    "m-3-3h6v6h-6z",
    "m0-4.2l4 7h-8z",
    "m0-4.2l4.2 4.2l-4.2 4.2l-4.2-4.2z",
    "m0 4.2l4-7h-8z",
];
const DASHES: [&str; 4] = ["none", "7 3", "2 3", "8 3 2 3"];

pub(super) type Place = (f64, f64);

/// No two styles have the same.
pub(super) fn colour(style: usize) -> String {
    if let Some(&colour) = COLOURS.get(style) {
        return colour.into();
    }
    // Steps of the golden angle never come back to a hue.
    let hue = style as f64 * 2.399_963;
    let channel =
        |third: f64| (120.0 + 90.0 * (hue + third * std::f64::consts::TAU / 3.0).cos()) as u8;
    let [red, green, blue] = [0.0, 1.0, 2.0].map(channel);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

pub(super) fn text((x, y): Place, anchor: &str, words: &str) -> String {
    let words = escaped(words);
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\">{words}</text>\n")
}

pub(super) fn stroke(path: &str, colour: &str, width: f64) -> String {
    format!("<path d=\"{path}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"{width}\"/>\n")
}

fn listed(places: &[Place]) -> String {
    let pair = |(x, y): &Place| format!("{x:.1},{y:.1} ");
    places.iter().map(pair).collect()
}

pub(super) fn line(through: &[Place], style: usize) -> String {
    let (points, colour) = (listed(through), colour(style));
    let dashes = DASHES[style % DASHES.len()];
    format!(
        "<polyline points=\"{points}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"1.7\" \
         stroke-linejoin=\"round\" stroke-dasharray=\"{dashes}\"/>\n"
    )
}

/// Every second one is hollow, so ten series pass before a marker comes again.
pub(super) fn markers(places: impl Iterator<Item = Place>, style: usize) -> String {
    let shape = MARKERS[style % MARKERS.len()];
    let path: String = places
        .map(|(x, y)| format!("M{x:.1} {y:.1}{shape}"))
        .collect();
    let colour = colour(style);
    let fill = [&colour, "#fff"][style % 2];
    format!("<path d=\"{path}\" fill=\"{fill}\" stroke=\"{colour}\" stroke-width=\"1.2\"/>\n")
}

/// A pale area that lets others show through.
pub(super) fn band(outline: &[Place], style: usize) -> String {
    let (points, colour) = (listed(outline), colour(style));
    format!("<polygon points=\"{points}\" fill=\"{colour}\" fill-opacity=\".14\"/>\n")
}
