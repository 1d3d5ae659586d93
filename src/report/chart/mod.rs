//! Charts as SVG that can go into print: plain shapes and colours, at sub-pixel precision.

mod axis;
mod boxes;
mod ink;
mod lines;

use self::ink::{INK, text};
pub(super) use self::{
    axis::{Axis, Scale},
    boxes::boxes,
    lines::{Point, lines},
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

/// What is drawn, and the small print that goes below it.
pub(super) struct Chart {
    body: String,
    height: f64,
    pub notes: Vec<String>,
}

fn width_of(words: &str) -> f64 {
    CHARACTER * console::measure_text_width(words) as f64
}

impl Chart {
    fn new(body: String, height: f64) -> Self {
        Self {
            body,
            height,
            notes: Vec::new(),
        }
    }

    /// Stands in for a chart that has no data.
    pub fn empty() -> Self {
        let why = "No board has the figures that this plot needs.";
        Self::new(text((WIDTH / 2.0, 44.0), "middle", why), 72.0)
    }

    /// Adds what it shows, and those of the `caveats` that apply.
    pub fn with_notes<const N: usize>(
        mut self,
        what: String,
        caveats: [Option<String>; N],
    ) -> Self {
        self.notes.push(what);
        self.notes.extend(caveats.into_iter().flatten());
        self
    }

    /// Puts it on white paper.
    pub fn svg(&self, title: &str) -> String {
        const NOTE_CHARACTERS: usize = 100;
        let (body, mut height, mut small_print) = (&self.body, self.height, String::new());
        for note in &self.notes {
            for line in wrapped(note, NOTE_CHARACTERS, false) {
                height += 15.0;
                small_print += &text((12.0, height - 4.0), "start", &line);
            }
        }
        let body = format!(
            "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n\
             <g font-size=\"13\" fill=\"{INK}\">\n{body}</g>\n\
             <g font-size=\"11\" fill=\"#444\">\n{small_print}</g>\n"
        );
        svg(WIDTH, height + 8.0, title, &body)
    }
}
