//! Kernels that give up plainness for speed. Each is tested against its textbook algorithm.

pub(super) mod costs;
pub(super) mod eight;
pub(super) mod idastar;
pub(super) mod patterns;
mod sweep;
#[cfg(test)]
mod tests;
