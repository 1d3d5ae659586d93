//! The columns of the input that a comparison reads beside the board.

use crate::{
    analysis::{Trial, Trials},
    error::excerpt,
};

/// Their names, as the input spells them.
#[derive(Clone, Default)]
pub struct InputColumns {
    /// Each is scored, as a series after the methods.
    pub estimates: Vec<String>,
    /// Holds shortest lengths that are taken on trust.
    pub known: Option<String>,
    pub groups: Vec<String>,
}

impl InputColumns {
    pub(super) fn names(&self) -> Vec<String> {
        let names = self.estimates.iter().chain(&self.known).chain(&self.groups);
        names.cloned().collect()
    }

    /// Adds what a record's `cells`, one for each of the [`Self::names`], say to its trials. A cell
    /// that cannot be used goes to `on_fault`.
    pub(super) fn read<'a>(
        &self,
        mut cells: impl Iterator<Item = &'a [u8]>,
        trials: &mut Trials,
        mut on_fault: impl FnMut(String),
    ) {
        let mut next = || String::from_utf8_lossy(cells.next().unwrap_or_default().trim_ascii());
        for _ in &self.estimates {
            let estimate = parse_estimate(&next()).map_err(&mut on_fault);
            trials.each.push(Trial::of_estimate(estimate.ok()));
        }
        if self.known.is_some() {
            match parse_length(&next()) {
                Ok(known) => trials.depth = known.or(trials.depth),
                Err(why) => on_fault(why),
            }
        }
        trials.group = self.groups.iter().map(|_| next().into_owned()).collect();
    }
}

/// Takes a decimal comma too.
fn parse_estimate(text: &str) -> Result<f64, String> {
    /// Anything larger would overflow the comparison's sums.
    const LARGEST: f64 = 1e11;
    match text.replacen(',', ".", 1).parse::<f64>() {
        Ok(estimate) if estimate.abs() < LARGEST => Ok(estimate),
        _ => Err(format!(
            "the estimate '{}' is not a number, so this board is not scored",
            excerpt(text, 20)
        )),
    }
}

/// An empty cell claims nothing. pandas writes a column that has such gaps as `57.0`.
fn parse_length(text: &str) -> Result<Option<u32>, String> {
    match text.strip_suffix(".0").unwrap_or(text).parse() {
        Ok(length) => Ok(Some(length)),
        Err(_) if text.is_empty() => Ok(None),
        Err(_) => Err(format!(
            "the known length '{}' is not a whole number",
            excerpt(text, 20)
        )),
    }
}
