//! Decides which pattern tables a `pdb` heuristic means on a given puzzle.

use super::Context;
use crate::{
    board::{Cost, Tile},
    error::{Error, excerpt},
    system::format_bytes,
    tables::{ClassicTable, CostPattern, Partition, Pattern, Preset, Store},
};

#[derive(Clone, Debug)]
pub(super) enum Groups {
    Best,
    Preset(&'static Preset),
    /// In the user's tile numbers.
    Own(Vec<Vec<Tile>>),
}

impl Groups {
    /// Reads `1 2 3/4 5 6`.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let mut groups: Vec<Vec<Tile>> = Vec::new();
        for part in text.split('/') {
            let mut group = Vec::new();
            for word in part.split([' ', ',']).filter(|word| !word.is_empty()) {
                let tile = word
                    .parse()
                    .ok()
                    .filter(|tile| (1..Pattern::MAX_CELLS as Tile).contains(tile));
                let tile = tile.ok_or_else(|| {
                    Error::Syntax(format!(
                        "'{}' is not a tile from 1 to 24",
                        excerpt(word, 20)
                    ))
                })?;
                if groups
                    .iter()
                    .flatten()
                    .chain(&group)
                    .any(|&other| other == tile)
                {
                    return Err(Error::Options(format!(
                        "tile {tile} is listed twice; groups must not overlap"
                    )));
                }
                group.push(tile);
            }
            if !(1..=Pattern::MAX_TILES).contains(&group.len()) {
                let (size, most) = (group.len(), Pattern::MAX_TILES);
                return Err(Error::Options(format!(
                    "a group has {size} tiles; it may have 1 to {most}"
                )));
            }
            groups.push(group);
        }
        Ok(Self::Own(groups))
    }

    /// Whether its tables can be built for costs other than 1.
    pub fn follows_costs(&self) -> bool {
        match self {
            Self::Best => true,
            Self::Preset(preset) => {
                preset.side.pow(2) <= CostPattern::MAX_CELLS
                    && preset.largest_group() <= CostPattern::MAX_TILES
            }
            Self::Own(groups) => groups
                .iter()
                .all(|group| group.len() <= CostPattern::MAX_TILES),
        }
    }

    /// The one partition of `classic(...)`. It is never a smaller one for lack of memory.
    pub fn classic(&self, context: &Context<'_>) -> Result<Partition, String> {
        let (shape, most) = (context.puzzle.shape, ClassicTable::MAX_CELLS);
        if shape.cells() > most {
            return Err(format!("classic tables serve up to {most} cells"));
        }
        let mut partitions = match self {
            Self::Best => Preset::defaults(shape, context.puzzle.home).remove(0),
            _ => self.choose(context)?.0,
        };
        Ok(partitions.remove(0))
    }

    /// The partitions, and a name for them if they are not the ones that were asked for.
    pub fn choose(
        &self,
        context: &Context<'_>,
    ) -> Result<(Vec<Partition>, Option<String>), String> {
        let (shape, home) = (context.puzzle.shape, context.puzzle.home);
        let cost = context.metric.cost;
        if cost != Cost::Unit && shape.cells() > CostPattern::MAX_CELLS {
            return Err(format!(
                "under the cost {cost}, pattern tables serve up to {} cells; use linear-conflict",
                CostPattern::MAX_CELLS
            ));
        }
        if shape.cells() > Pattern::MAX_CELLS {
            return Err(format!(
                "pattern tables serve up to {} cells; use linear-conflict",
                Pattern::MAX_CELLS
            ));
        }
        match self {
            Self::Best => Ok(best_that_fits(context)),
            Self::Preset(preset) => match preset.partition(shape, home) {
                Some(partition) => Ok((vec![partition], None)),
                None => Err(format!(
                    "{} is for {1}x{1} boards; use pdb",
                    preset.name, preset.side
                )),
            },
            Self::Own(groups) => {
                if let Some(tile) = groups
                    .iter()
                    .flatten()
                    .find(|&&tile| usize::from(tile) >= shape.cells())
                {
                    return Err(format!(
                        "the groups name tile {tile}, which a {} board lacks",
                        context.frame.outer_shape()
                    ));
                }
                // A tile in no group stands alone, and so counts its Manhattan distance.
                let alone = (1..shape.cells() as Tile)
                    .filter(|tile| !groups.iter().any(|group| group.contains(tile)));
                // Aimed at the start, the blank has another home, and trades cells with the tile there.
                let cell = |tile| match context.frame.inner_tile(tile) {
                    cell if cell == home => context.frame.home(),
                    cell => cell,
                };
                let pattern = |group: Vec<Tile>| Pattern {
                    shape,
                    home,
                    tiles: group.iter().map(|&tile| 1 << cell(tile)).sum(),
                };
                Ok((
                    vec![
                        groups
                            .iter()
                            .cloned()
                            .chain(alone.map(|tile| vec![tile]))
                            .map(pattern)
                            .collect(),
                    ],
                    None,
                ))
            }
        }
    }
}

/// The memory limit decides, never what happens to be cached, so that rows repeat.
fn best_that_fits(context: &Context<'_>) -> (Vec<Partition>, Option<String>) {
    /// For the numbering of their blocks, and the ends of huge pages.
    const MARGIN: u64 = 4 << 20;
    let (store, shape) = (context.store, context.puzzle.shape);
    let Context { puzzle, metric, .. } = context;
    let mut choices = match metric.cost {
        Cost::Unit => Preset::defaults(shape, puzzle.home),
        cost => Preset::defaults_for(cost, shape, puzzle.home),
    };
    let peak = |choice: &Vec<Partition>| match metric.cost {
        Cost::Unit => Store::peak(&choice.concat()),
        _ => CostPattern::peak(&choice.concat(), metric),
    };
    let chosen = choices
        .iter()
        .position(|choice| store.budget.could_hold(peak(choice) + MARGIN))
        .unwrap_or(choices.len() - 1);
    let name = (chosen > 0).then(|| {
        let mut sizes: Vec<usize> = choices[chosen][0].iter().map(|pattern| pattern.len()).collect();
        sizes.sort_by(|a, b| b.cmp(a));
        let name = sizes.iter().fold("pdb".to_owned(), |name, size| format!("{name}-{size}"));
        let (needed, limit) = (format_bytes(peak(&choices[0])), format_bytes(store.budget.limit()));
        store.warn_once(format!(
            "the best tables for {shape} take {needed} to build and the memory limit is {limit}; using the slower {name}"
        ));
        name
    });
    (choices.swap_remove(chosen), name)
}
