//! A path as an SVG that does not move: its boards side by side, for a slide or a page.

use std::fmt::Write;

use anyhow::{Result, ensure};

use super::{
    markup::svg,
    steps::{Look, Step},
};
use crate::{
    board::Target,
    report::figures::{counted, grouped},
};

/// In all its boards. Many more could not be told apart.
const MOST_TILES: usize = 20_000;
/// A row of boards is at most so wide, unless one board is wider.
const PAGE: usize = 900;
const GAP: usize = 18;
const CAPTION: usize = 24;

/// `moves` is one less than there are steps. The tiles that have just moved are dark, those at
/// home are tinted, and those that do not matter are grey.
pub fn still(steps: impl Iterator<Item = Step>, moves: usize, target: &Target) -> Result<String> {
    let shape = target.shape;
    let tiles = (moves + 1) * shape.cells();
    ensure!(
        tiles <= MOST_TILES,
        "a still picture holds at most {} tiles, and these steps have {}; leave out --still",
        grouped(MOST_TILES as u64),
        grouped(tiles as u64)
    );
    let cell = 22 + 6 * (shape.cells() - 1).to_string().len();
    let pitch = (
        shape.cols() * cell + GAP,
        shape.rows() * cell + CAPTION + GAP,
    );
    let rows = (moves + 1).div_ceil((PAGE / pitch.0).max(1));
    let across = (moves + 1).div_ceil(rows);

    let mut body = String::from(
        "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n\
         <g font-size=\"15\" text-anchor=\"middle\" fill=\"#1b2530\">\n",
    );
    for (place, step) in steps.enumerate() {
        let (x, y) = (
            GAP + place % across * pitch.0,
            GAP / 2 + place / across * pitch.1,
        );
        write!(body, "<g transform=\"translate({x} {y})\">")?;
        draw(&step, target, cell, &mut body)?;
        body += "</g>\n";
    }
    let title = format!("A {shape} board and {}", counted(moves as u64, "move"));
    let (width, height) = (GAP + across * pitch.0, GAP / 2 + rows * pitch.1);
    Ok(svg(width as f64, height as f64, &title, &(body + "</g>\n")))
}

fn draw(step: &Step, target: &Target, cell: usize, out: &mut String) -> std::fmt::Result {
    let shape = target.shape;
    let (width, height) = (shape.cols() * cell, shape.rows() * cell);
    write!(
        out,
        "<text x=\"{}\" y=\"15\" font-size=\"14\">{}</text>",
        width / 2,
        step.caption
    )?;
    write!(
        out,
        "<rect x=\"-1\" y=\"{}\" width=\"{}\" height=\"{}\" rx=\"4\" fill=\"none\" stroke=\"#24303d\"/>",
        CAPTION - 1,
        width + 2,
        height + 2
    )?;
    let side = cell - 3;
    for (place, tile) in step.board.tiles().iter().enumerate() {
        let (fill, ink) = match step.look(place, target) {
            Look::Blank => continue,
            Look::Moved => ("#24303d", " fill=\"#fff\""),
            Look::Free => ("#e4e7eb", " fill=\"#9aa3ad\""),
            Look::AtHome => ("#b9d9ef", ""),
            Look::Astray => ("#fff", ""),
        };
        let (row, col) = shape.place(place);
        let (x, y) = (col * cell, CAPTION + row * cell);
        write!(
            out,
            "<rect x=\"{}.5\" y=\"{}.5\" width=\"{side}\" height=\"{side}\" rx=\"3\" fill=\"{fill}\" stroke=\"#6e7781\"/>",
            x + 1,
            y + 1
        )?;
        write!(
            out,
            "<text x=\"{}\" y=\"{}\"{ink}>{tile}</text>",
            x + cell / 2,
            y + cell / 2 + 5
        )?;
    }
    Ok(())
}
