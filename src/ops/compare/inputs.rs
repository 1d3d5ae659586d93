//! The columns of the input that a comparison reads beside the board.

use std::borrow::Cow;

use crate::{
    analysis::{Trial, Trials},
    board::Cost,
    error::excerpt,
};

/// Their names, as the input spells them.
#[derive(Clone, Default)]
pub struct UsedColumns {
    /// Each is scored, as a series after the methods.
    pub estimates: Vec<String>,
    /// Holds true distances that are taken on trust.
    pub known: Option<String>,
    pub groups: Vec<String>,
}

impl UsedColumns {
    pub(super) fn names(&self) -> Vec<String> {
        let names = self.estimates.iter().chain(&self.known).chain(&self.groups);
        names.cloned().collect()
    }

    /// Adds what a record says to its trials. `cell` gives the value for each of the [`Self::names`]
    /// by its index. A value that cannot be used goes to `on_fault`.
    pub(super) fn read<'a>(
        &self,
        cell: impl Fn(usize) -> Cow<'a, [u8]>,
        cost: Cost,
        trials: &mut Trials,
        mut on_fault: impl FnMut(String),
    ) {
        let mut cells =
            (0..).map(|index| String::from_utf8_lossy(cell(index).trim_ascii()).into_owned());
        let mut next = || cells.next().unwrap_or_default();
        for _ in &self.estimates {
            let estimate = parse_estimate(&next()).map_err(&mut on_fault);
            trials.each.push(Trial::of_estimate(estimate.ok()));
        }
        if self.known.is_some() {
            match parse_distance(&next(), cost) {
                Ok(known) => trials.distance = known.or(trials.distance),
                Err(why) => on_fault(why),
            }
        }
        trials.group = self.groups.iter().map(|_| next()).collect();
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
fn parse_distance(text: &str, cost: Cost) -> Result<Option<f64>, String> {
    if text.is_empty() {
        return Ok(None);
    }
    let (distance, wanted) = if cost.has_fractions() {
        let is_in_range = |distance: &f64| (0.0..=u32::MAX.into()).contains(distance);
        let distance = parse_estimate(text).ok().filter(is_in_range);
        (distance, "a number from 0 to 4,294,967,295")
    } else {
        let distance = text.strip_suffix(".0").unwrap_or(text).parse::<u32>();
        (distance.ok().map(f64::from), "a whole number")
    };
    let noun = if cost == Cost::Unit { "length" } else { "cost" };
    let fault = || format!("the known {noun} '{}' is not {wanted}", excerpt(text, 20));
    distance.map(Some).ok_or_else(fault)
}
