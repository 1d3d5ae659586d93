//! Charts as SVG that can go into print: plain shapes and colours, at sub-pixel precision.

mod axis;
mod boxes;
mod ink;
mod lines;

use self::ink::{INK, text};
pub(super) use self::{
    axis::{Axis, Scale},
    boxes::boxes,
    lines::{LineChart, Point},
};
use super::{markup::svg, text_table::wrapped};

const WIDTH: f64 = 600.0;
const RIGHT: f64 = WIDTH - 34.0;
const TOP: f64 = 16.0;
/// Room below the plot for the ticks and the axis's name.
const FOOT: f64 = 56.0;
/// A wide average character at the size that labels have.
const CHARACTER: f64 = 7.4;

/// One method's part of a chart. `style` is its place in the report, so that it looks the same in each.
pub(super) struct Trace<T> {
    pub name: String,
    pub style: usize,
    pub data: T,
}

fn width_of(words: &str) -> f64 {
    CHARACTER * console::measure_text_width(words) as f64
}

/// Puts the notes below a `body` of this `height`, and both on white paper.
fn picture(title: &str, body: &str, mut height: f64, notes: &[String]) -> String {
    const NOTE_CHARACTERS: usize = 100;
    let mut small_print = String::new();
    for line in notes
        .iter()
        .flat_map(|note| wrapped(note, NOTE_CHARACTERS, false))
    {
        height += 15.0;
        small_print += &text((12.0, height - 4.0), "start", &line);
    }
    let body = format!(
        "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n\
         <g font-size=\"13\" fill=\"{INK}\">\n{body}</g>\n\
         <g font-size=\"11\" fill=\"#444\">\n{small_print}</g>\n"
    );
    svg(WIDTH, height + 8.0, title, &body)
}

/// Stands in for a chart that has no data.
pub(super) fn nothing_to_draw(title: &str) -> String {
    let why = "No board has the figures that this plot needs.";
    picture(title, &text((WIDTH / 2.0, 44.0), "middle", why), 72.0, &[])
}
