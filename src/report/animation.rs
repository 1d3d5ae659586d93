//! A path as an SVG that plays in a browser, with no script.

use std::{fmt::Write, ops::Range, time::Duration};

use anyhow::Result;

use super::markup::{SVG_END, svg_start};
use crate::{
    board::{Board, Move, Target, Tile, cells_of},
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

/// A tile's colour says which row it belongs in, or which class if that has several tiles. One
/// that does not matter is grey.
pub struct Animation<'a> {
    start: &'a Board,
    target: &'a Target,
    moves: &'a [Move],
    /// Whether one step slides a whole line.
    slides_lines: bool,
    /// The cell that each tile starts in, with the tiles in the order of their homes.
    order: Vec<Tile>,
    /// Whether every tile that matters has a home of its own.
    are_all_single: bool,
    /// In seconds.
    step_time: f64,
    whole_time: f64,
}

/// One move of one tile.
#[derive(Clone, Copy)]
struct Slide {
    steps_before: u32,
    from: Tile,
    to: Tile,
}

impl<'a> Animation<'a> {
    /// The moves must be legal.
    pub fn new(
        start: &'a Board,
        target: &'a Target,
        (moves, slides_lines): (&'a [Move], bool),
        step_time: Duration,
    ) -> Self {
        let mut order = Vec::from_iter(0..start.tiles().len() as Tile);
        let class = |cell: Tile| target.class_of(start.tiles()[usize::from(cell)]);
        order.sort_by_key(|&cell| target.homes(class(cell)).first().copied());
        let steps = moves.chunk_by(|a, b| slides_lines && a == b).count();
        let step_time = step_time.as_secs_f64();
        Self {
            start,
            target,
            moves,
            slides_lines,
            order,
            are_all_single: target.named_classes().all(|class| target.count(class) == 1),
            step_time,
            whole_time: 2.0 * REST + step_time * steps as f64,
        }
    }

    /// Writes a tile at a time, since a large board's picture has hundreds of megabytes.
    pub fn write(&self, out: &mut ResultWriter, cancel: &CancelToken) -> Result<()> {
        out.write(self.opening())?;
        let cells = self.order.len();
        let group = cells.div_ceil(self.moves.len() / SLIDES_AT_ONCE + 1);
        for first in (0..cells).step_by(group) {
            let places = first..cells.min(first + group);
            for (&cell, slides) in self.order[places.clone()]
                .iter()
                .zip(self.slides_of(places))
            {
                cancel.check()?;
                if usize::from(cell) != self.start.blank() {
                    out.write(self.tile(cell, &slides))?;
                }
            }
        }
        out.write(self.progress_bar() + "</g>\n" + SVG_END)
    }

    /// The slides of the tiles at some `places` of the order.
    fn slides_of(&self, places: Range<usize>) -> Vec<Vec<Slide>> {
        let shape = self.start.shape();
        let (mut tiles, mut blank) = (cells_of(&self.order), self.start.blank());
        let mut slides = vec![Vec::new(); places.len()];
        let steps = self.moves.chunk_by(|a, b| self.slides_lines && a == b);
        for (steps_before, moves) in (0..).zip(steps) {
            for &step in moves {
                let from = shape.neighbour(blank, step).expect("the moves are legal");
                let place = usize::from(tiles[from]);
                if places.contains(&place) {
                    slides[place - places.start].push(Slide {
                        steps_before,
                        from: from as Tile,
                        to: blank as Tile,
                    });
                }
                tiles.swap(blank, from);
                blank = from;
            }
        }
        slides
    }

    fn colour_of(&self, tile: Tile) -> String {
        let (target, class) = (self.target, self.target.class_of(tile));
        match *target.homes(class) {
            [] => "#66727f".into(),
            [home] if self.are_all_single => {
                colour(target.shape.place(home.into()).0, target.shape.rows())
            }
            _ => {
                let place = target.named_classes().position(|it| it == class);
                colour(place.unwrap_or(0), target.named_classes().count())
            }
        }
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

    fn tile(&self, first_cell: Tile, slides: &[Slide]) -> String {
        let shape = self.start.shape();
        let corner = |cell: Tile| {
            let (row, col) = shape.place(cell.into());
            format!("{} {}", col * CELL, row * CELL)
        };
        // The moments at which the tile is in a known cell.
        let moments = slides.iter().flat_map(|slide| {
            let began = REST + self.step_time * f64::from(slide.steps_before);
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
        let tile = self.start.tiles()[usize::from(first_cell)];
        let colour = self.colour_of(tile);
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

/// From blue through green to sand as `place` goes through `places`. Some renderers know only RGB.
fn colour(place: usize, places: usize) -> String {
    let share = place as f64 / (places - 1).max(1) as f64;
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
