//! A path as an SVG that plays in a browser, with no script.

use std::{fmt::Write, ops::Range, time::Duration};

use anyhow::Result;

use super::markup::{SVG_END, svg_start};
use crate::{
    board::{Board, Move, Tile, cells_of},
    cancel::CancelToken,
    output::ResultWriter,
    report::figures::counted,
};

/// A cell's side, in the picture's own units.
const CELL: usize = 100;
/// How long the first and the last board stand still.
const REST: f64 = 1.5;
/// The part of a step's time that its tile is in motion.
const SLIDING: f64 = 0.75;

/// About so many slides are held at once. A longer path is played again for each group of tiles.
const SLIDES_AT_ONCE: usize = 100_000;

/// A tile's colour says which row it belongs in.
pub struct Animation<'a> {
    start: &'a Board,
    goal: &'a Board,
    moves: &'a [Move],
    /// In seconds.
    step_time: f64,
    whole_time: f64,
}

/// One move of one tile.
#[derive(Clone, Copy)]
struct Slide {
    moves_before: u32,
    from: Tile,
    to: Tile,
}

impl<'a> Animation<'a> {
    /// The moves must be legal.
    pub fn new(start: &'a Board, goal: &'a Board, moves: &'a [Move], step_time: Duration) -> Self {
        let step_time = step_time.as_secs_f64();
        Self {
            start,
            goal,
            moves,
            step_time,
            whole_time: 2.0 * REST + step_time * moves.len() as f64,
        }
    }

    /// Writes a tile at a time, since a large board's picture has hundreds of megabytes.
    pub fn write(&self, out: &mut ResultWriter, cancel: &CancelToken) -> Result<()> {
        out.write(self.opening())?;
        let cells = self.start.shape().cells();
        let first_cells = cells_of(self.start.tiles());
        let group = cells.div_ceil(self.moves.len() / SLIDES_AT_ONCE + 1);
        for first in (0..cells).step_by(group) {
            let homes = first..cells.min(first + group);
            for (home, slides) in homes.clone().zip(self.slides_of(homes)) {
                cancel.check()?;
                let tile = self.goal.tiles()[home];
                if tile != 0 {
                    out.write(self.tile(home, first_cells[usize::from(tile)], &slides))?;
                }
            }
        }
        out.write(self.progress_bar() + "</g>\n" + SVG_END)
    }

    /// The slides of each tile whose goal cell is among `homes`.
    fn slides_of(&self, homes: Range<usize>) -> Vec<Vec<Slide>> {
        let shape = self.start.shape();
        let home_of = cells_of(self.goal.tiles());
        let mut tiles = self.start.tiles().to_vec();
        let mut blank = self.start.blank();
        let mut slides = vec![Vec::new(); homes.len()];
        for (moves_before, &step) in (0..).zip(self.moves) {
            let from = shape.neighbour(blank, step).expect("the moves are legal");
            let home = usize::from(home_of[usize::from(tiles[from])]);
            if homes.contains(&home) {
                slides[home - homes.start].push(Slide {
                    moves_before,
                    from: from as Tile,
                    to: blank as Tile,
                });
            }
            tiles.swap(blank, from);
            blank = from;
        }
        slides
    }

    fn size(&self) -> (usize, usize) {
        let shape = self.start.shape();
        (shape.cols() * CELL, shape.rows() * CELL)
    }

    fn timing(&self) -> String {
        format!("dur=\"{:.3}s\" repeatCount=\"indefinite\"", self.whole_time)
    }

    /// All up to the tiles, with the group that holds them left open.
    fn opening(&self) -> String {
        let shape = self.start.shape();
        let (width, height) = self.size();
        let (frame_width, frame_height) = (width + 20, height + 44);
        let scale = (860.0 / (width.max(height) + 44) as f64).min(1.0);
        let scaled = |length: usize| (scale * length as f64).ceil();
        let font_size = 52 - 6 * (shape.cells() - 1).to_string().len();
        let moves = counted(self.moves.len() as u64, "move");
        let title = format!("A {shape} board and {moves}");
        let start = svg_start(scaled(frame_width), scaled(frame_height), &title);
        format!(
            "{start}<g transform=\"scale({scale}) translate(10 10)\" font-size=\"{font_size}\" \
             font-weight=\"600\" text-anchor=\"middle\" fill=\"#1b2530\">\n\
             <rect x=\"-10\" y=\"-10\" width=\"{frame_width}\" height=\"{frame_height}\" rx=\"18\" \
             fill=\"#24303d\"/>\n"
        )
    }

    fn tile(&self, home: usize, first_cell: Tile, slides: &[Slide]) -> String {
        let shape = self.start.shape();
        let corner = |cell: Tile| {
            let (row, col) = shape.place(cell.into());
            format!("{} {}", col * CELL, row * CELL)
        };
        // The moments at which the tile is in a known cell.
        let moments = slides.iter().flat_map(|slide| {
            let began = REST + self.step_time * f64::from(slide.moves_before);
            [
                (began, slide.from),
                (began + SLIDING * self.step_time, slide.to),
            ]
        });
        let last_cell = slides.last().map_or(first_cell, |slide| slide.to);
        let first_corner = corner(first_cell);
        let mut times = format!("{:.7}", 0.0);
        let mut corners = first_corner.clone();
        for (time, cell) in moments.chain([(self.whole_time, last_cell)]) {
            // Writing to a string cannot fail.
            let _ = write!(times, ";{:.7}", time / self.whole_time);
            let _ = write!(corners, ";{}", corner(cell));
        }
        let tile = self.goal.tiles()[home];
        let colour = colour(shape.place(home).0 as f64 / (shape.rows() - 1) as f64);
        let timing = self.timing();
        format!(
            "<g transform=\"translate({first_corner})\"><rect x=\"4\" y=\"4\" width=\"92\" \
             height=\"92\" rx=\"12\" fill=\"{colour}\"/>\
             <text x=\"50\" y=\"50\" dy=\".35em\">{tile}</text>\
             <animateTransform attributeName=\"transform\" type=\"translate\" {timing} \
             keyTimes=\"{times}\" values=\"{corners}\"/></g>\n"
        )
    }

    fn progress_bar(&self) -> String {
        let (width, height) = self.size();
        let length = width - 8;
        let begins = REST / self.whole_time;
        let ends = 1.0 - begins;
        let timing = self.timing();
        let bar = format!("<rect x=\"4\" y=\"{}\" height=\"8\" rx=\"4\"", height + 12);
        format!(
            "{bar} width=\"{length}\" fill=\"#3d4c5c\"/>\n{bar} width=\"0\" fill=\"#9fd0f0\">\
             <animate attributeName=\"width\" {timing} keyTimes=\"0;{begins:.7};{ends:.7};1\" \
             values=\"0;0;{length};{length}\"/></rect>\n"
        )
    }
}

/// From blue through green to sand as `share` goes from 0 to 1. Some renderers know only RGB.
fn colour(share: f64) -> String {
    const STOPS: [[f64; 3]; 3] = [
        [168.0, 210.0, 240.0],
        [168.0, 236.0, 180.0],
        [240.0, 216.0, 168.0],
    ];
    let half = usize::from(share > 0.5);
    let way = 2.0 * share - half as f64;
    let blend = |(from, to): (&f64, f64)| format!("{:02x}", (from + way * (to - from)) as u8);
    let digits: String = STOPS[half].iter().zip(STOPS[half + 1]).map(blend).collect();
    format!("#{digits}")
}
