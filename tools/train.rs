//! Trains the beam's guides for the sides that are named, and writes their weights into the source.

use std::{env, error::Error, fs};

const USAGE: &str = "usage: train SIDE..., where each side is 5, 6, 7 or 12";
const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/search/beam/learned");

fn main() -> Result<(), Box<dyn Error>> {
    let sides: Result<Vec<usize>, _> = env::args().skip(1).map(|side| side.parse()).collect();
    for side in sides.ok().filter(|sides| !sides.is_empty()).ok_or(USAGE)? {
        let weights = tilesolve::train_beam_guide(side).ok_or(USAGE)?;
        fs::write(format!("{FOLDER}/side-{side}.weights"), weights)?;
    }
    Ok(())
}
