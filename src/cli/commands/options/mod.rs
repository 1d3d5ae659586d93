//! The flags that several commands share.

mod input;
mod limits;
mod method;
mod names;
mod output;
mod values;

pub use self::{
    input::{InputFlags, pattern},
    limits::{CacheDir, LimitFlags, MachineFlags},
    method::{MethodFlags, TuningFlags, beam_width},
    names::{algorithms, costs, heuristics, notations, tie_breaks},
    output::{OutputFile, check_name, columns_help},
    values::{count_up_to, delay},
};
