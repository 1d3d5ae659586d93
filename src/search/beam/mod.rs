//! Beam search (Lowerre, 1976): breadth-first, keeping only the most promising boards of each layer.
//!
//! With a heuristic it is [`plain`]. Otherwise it has a [`guide`] of its own, which knows no costs,
//! and it proves only what linear conflict does. [`reduce`] then takes a board of any size through
//! [`sweep`], construction and the beam's [`mod@search`], whose inner loop is [`expand`].

mod choose;
mod classes;
mod cut;
mod ends;
mod expand;
mod formulas;
mod guide;
mod improve;
mod layer;
mod learned;
mod network;
mod places;
mod plain;
mod polish;
mod reduce;
mod scorer;
mod search;
mod seen;
mod stretch;
mod sweep;
#[cfg(test)]
mod tests;
mod trail;

#[cfg(feature = "train")]
pub use self::learned::training::train_beam_guide;
pub(crate) use self::{choose::GUIDES, ends::from_both_ends, improve::improve, search::Ending};
use super::{Buffers, Spec, Stop, Takes, Task, algorithms::construct};

pub(super) const SPEC: Spec = Spec {
    name: "beam",
    takes: &[Takes::Heuristic, Takes::BeamWidth, Takes::Cost],
    search,
};

fn search(task: &mut Task<'_>, _: &mut Buffers) -> Result<(), Stop> {
    let parameters = task.parameters;
    // The default method promises a path, which a plain beam cannot.
    let is_plain = parameters.heuristic.is_some() && !parameters.takes_any_path;
    if let Some(width) = parameters.beam_width.filter(|_| is_plain) {
        return plain::search(task, width);
    }
    task.heuristic = choose::guide_name(task.puzzle);
    task.prove_plain_bound();
    let _memory = construct::room_for_the_path(task)?;
    let _busy = task.store.cores.occupy();
    let result = match &task.puzzle.target {
        Some(target) => classes::search(task, target),
        None => reduce::search(task),
    };
    match result {
        Err(stop @ (Stop::Nodes | Stop::Memory)) if !task.parameters.takes_any_path => Err(stop),
        _ => Ok(()),
    }
}
