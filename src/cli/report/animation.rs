//! A path as an SVG that plays in a browser, with no script.

use std::time::Duration;

use super::markup::svg;
use crate::{
    board::{Board, Move},
    cli::figures::counted,
};

/// A cell's side, in the picture's own units.
const CELL: usize = 100;
/// How long the first and the last board stand still.
const REST: f64 = 1.5;
/// The part of a step's time that its tile is in motion.
const SLIDING: f64 = 0.75;

/// The moves must be legal. A tile's colour says which row it belongs in.
pub fn animation(start: &Board, goal: &Board, moves: &[Move], step_time: Duration) -> String {
    let shape = start.shape();
    let step_time = step_time.as_secs_f64();
    let whole = 2.0 * REST + step_time * moves.len() as f64;
    let corner = |cell: usize| {
        format!(
            "{} {}",
            shape.place(cell).1 * CELL,
            shape.place(cell).0 * CELL
        )
    };
    // For each tile, the moments at which it is in a known cell.
    let mut tracks = vec![Vec::new(); shape.cells()];
    start
        .tiles()
        .iter()
        .enumerate()
        .for_each(|(cell, &tile)| tracks[usize::from(tile)].push((0.0, cell)));
    let mut tiles = start.tiles().to_vec();
    let mut blank = start.blank();
    for (made, &step) in moves.iter().enumerate() {
        let from = shape.neighbour(blank, step).expect("the moves are legal");
        let began = REST + step_time * made as f64;
        tracks[usize::from(tiles[from])]
            .extend([(began, from), (began + SLIDING * step_time, blank)]);
        tiles.swap(blank, from);
        blank = from;
    }

    let width = shape.cols() * CELL;
    let height = shape.rows() * CELL;
    let timing = format!("dur=\"{whole:.3}s\" repeatCount=\"indefinite\"");
    let font_size = 52 - 6 * (shape.cells() - 1).to_string().len();
    let mut body = format!(
        "<rect x=\"-10\" y=\"-10\" width=\"{}\" height=\"{}\" rx=\"18\" fill=\"#24303d\"/>\n",
        width + 20,
        height + 44
    );
    for (home, &tile) in goal
        .tiles()
        .iter()
        .enumerate()
        .filter(|(_, tile)| **tile != 0)
    {
        let track = &mut tracks[usize::from(tile)];
        track.push((whole, track[track.len() - 1].1));
        let times: Vec<String> = track
            .iter()
            .map(|(time, _)| format!("{:.7}", time / whole))
            .collect();
        let corners: Vec<String> = track.iter().map(|&(_, cell)| corner(cell)).collect();
        let hue = 205 - 165 * shape.place(home).0 / (shape.rows() - 1);
        body += &format!(
            "<g transform=\"translate({})\"><rect x=\"4\" y=\"4\" width=\"92\" height=\"92\" rx=\"12\" fill=\"hsl({hue},70%,80%)\"/>\
             <text x=\"50\" y=\"50\" dy=\".35em\">{tile}</text><animateTransform attributeName=\"transform\" type=\"translate\" \
             {timing} keyTimes=\"{}\" values=\"{}\"/></g>\n",
            corners[0],
            times.join(";"),
            corners.join(";"),
        );
    }
    let length = width - 8;
    let rest = REST / whole;
    let bar = format!("<rect x=\"4\" y=\"{}\" height=\"8\" rx=\"4\"", height + 12);
    body += &format!(
        "{bar} width=\"{length}\" fill=\"#3d4c5c\"/>\n{bar} width=\"0\" fill=\"#9fd0f0\"><animate attributeName=\"width\" {timing} \
         keyTimes=\"0;{rest:.7};{:.7};1\" values=\"0;0;{length};{length}\"/></rect>\n",
        1.0 - rest
    );
    let scale = (860.0 / (width.max(height) + 44) as f64).min(1.0);
    let body = format!(
        "<g transform=\"scale({scale}) translate(10 10)\" font-size=\"{font_size}\" font-weight=\"600\" text-anchor=\"middle\" \
         fill=\"#1b2530\">\n{body}</g>\n"
    );
    let title = format!(
        "A {shape} board and {}",
        counted(moves.len() as u64, "move")
    );
    svg(
        (scale * (width + 20) as f64).ceil(),
        (scale * (height + 44) as f64).ceil(),
        &title,
        &body,
    )
}
