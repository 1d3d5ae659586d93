//! Which lines and columns a comparison's table has.

use super::{
    labels::{caveats, depth_note, label_parts, settings_note},
    table::{Table, TableColumn},
};
use crate::{
    analysis::{Cohort, Comparison, Group, Quantity, Role, STATISTICS, Statistic},
    error::Error,
};

/// The shape that a user asks of the table.
#[derive(Clone)]
pub struct TableLayout {
    chosen: Vec<&'static Statistic>,
    /// Whether the chosen statistics replace the default ones, or follow them.
    is_exact: bool,
    /// Whether to split by depth, even if the comparison was not asked to.
    adds_depths: bool,
    /// A line for each group, with the methods side by side.
    is_wide: bool,
}

impl TableLayout {
    /// Takes `--columns`. The names of the `groups` are let through, since those always stand.
    pub fn new(names: &[String], groups: &[&str], is_wide: bool) -> Result<Self, Error> {
        let is_group = |name: &str| groups.iter().any(|it| it.eq_ignore_ascii_case(name));
        let mut chosen = Vec::new();
        for name in names.iter().map(|name| name.trim_start_matches('+').trim()) {
            let known = || STATISTICS.iter().map(|known| known.name);
            match (STATISTICS.iter()).find(|known| known.name.eq_ignore_ascii_case(name)) {
                Some(statistic) => chosen.push(statistic),
                None if is_group(name) => {}
                None => return Err(Error::unknown("column", name, known())),
            }
        }
        Ok(Self {
            chosen,
            is_exact: names.first().is_some_and(|first| !first.starts_with('+')),
            adds_depths: false,
            is_wide,
        })
    }

    pub(super) fn with_depths(&self) -> Self {
        Self {
            adds_depths: true,
            ..self.clone()
        }
    }

    pub fn table(&self, comparison: &Comparison, is_for_people: bool) -> Table {
        let parts = if !comparison.grouping.columns.is_empty() {
            comparison.groups()
        } else if self.has_depths(comparison) {
            comparison.depths()
        } else {
            vec![(Group::default(), comparison.overall())]
        };
        // Each method's lines stand together.
        let (mut groups, mut cohorts) = (Vec::new(), Vec::new());
        for (place, method) in comparison.methods().enumerate() {
            for (group, sums) in &parts {
                let sums = &sums[place];
                groups.push(group);
                cohorts.push(Cohort { method, sums });
            }
        }
        let statistics = self.statistics(comparison, &cohorts, is_for_people);
        let columns = if self.is_wide {
            let mut columns = self.group_columns(comparison, &groups[..parts.len()]);
            columns.extend(side_by_side(
                comparison,
                &statistics,
                &cohorts,
                is_for_people,
            ));
            columns
        } else {
            let column = |statistic| column(statistic, &cohorts, is_for_people);
            let mut columns = Vec::from_iter(statistics.into_iter().map(column));
            let labels = columns.iter().take_while(|it| it.is_label).count();
            columns.splice(labels..labels, self.group_columns(comparison, &groups));
            columns
        };
        let notes = settings_note(comparison).into_iter();
        let notes = notes.chain(depth_note(comparison).filter(|_| self.has_depths(comparison)));
        let notes = notes.chain(caveats(comparison)).collect();
        Table { columns, notes }
    }

    fn has_depths(&self, comparison: &Comparison) -> bool {
        self.adds_depths || comparison.grouping.by_depth
    }

    fn statistics(
        &self,
        comparison: &Comparison,
        cohorts: &[Cohort<'_>],
        is_for_people: bool,
    ) -> Vec<&'static Statistic> {
        let wide_figure = match comparison.has_searches() {
            true => "mean_expanded",
            false => "mean_error",
        };
        let is_default = |statistic: &Statistic| match statistic.role {
            Role::Figure if self.is_wide => statistic.name == wide_figure,
            _ if is_for_people => statistic.is_shown(comparison, cohorts),
            _ => (statistic.is_given)(comparison),
        };
        // A line must say what it is of, but a program that names any label gets just that.
        let names_a_label = self.chosen.iter().any(|it| it.role == Role::Label);
        let is_needed = |statistic: &Statistic| {
            statistic.role == Role::Label && (is_for_people || !names_a_label)
        };
        let is_chosen = |name| self.chosen.iter().any(|chosen| chosen.name == name);
        let mut statistics = Vec::from_iter(STATISTICS.iter().filter(|it| is_default(it)));
        // For people, the names stand in for all that they were given to.
        if is_for_people && comparison.methods().any(|it| it.name.is_some()) {
            let stays = ["name", "weight", "beam_width"];
            statistics.retain(|it| it.role != Role::Label || stays.contains(&it.name));
        }
        if self.is_exact {
            statistics.retain(|it| is_needed(it) && !is_chosen(it.name));
        }
        statistics.sort_by_key(|statistic| statistic.role as u8);
        for chosen in &self.chosen {
            if statistics.iter().all(|known| known.name != chosen.name) {
                statistics.push(chosen);
            }
        }
        if is_for_people {
            statistics.sort_by_key(|statistic| match statistic.role {
                Role::Label => STATISTICS.iter().position(|it| it.name == statistic.name),
                _ => Some(usize::MAX),
            });
        }
        statistics
    }

    fn group_columns(&self, comparison: &Comparison, groups: &[&Group]) -> Vec<TableColumn> {
        let of_input = |(place, name): (usize, &String)| {
            let value = |group: &&Group| Some(Quantity::Name(group.values[place].clone()));
            TableColumn::of_groups(name, groups.iter().map(value))
        };
        let depth = |group: &&Group| group.depth.map(|depth| Quantity::Count(depth.into()));
        let of_depth = || TableColumn::of_groups("depth", groups.iter().map(depth));
        let of_input = comparison.grouping.columns.iter().enumerate().map(of_input);
        let of_depth = self.has_depths(comparison).then(of_depth);
        of_input.chain(of_depth).collect()
    }
}

fn column(statistic: &Statistic, cohorts: &[Cohort<'_>], is_for_people: bool) -> TableColumn {
    let has_dashes = is_for_people && statistic.role == Role::Figure;
    let cell = |cohort: &Cohort<'_>| {
        (statistic.of)(cohort).or((has_dashes && cohort.is_cut_short()).then_some(Quantity::Dash))
    };
    TableColumn {
        name: statistic.name.into(),
        title: statistic.title.split(' ').map(String::from).collect(),
        is_label: statistic.role == Role::Label,
        is_text: true,
        figure: statistic.name,
        cells: cohorts.iter().map(cell).collect(),
    }
}

/// A column for each figure and method that has it. What the methods share stands once.
fn side_by_side(
    comparison: &Comparison,
    statistics: &[&Statistic],
    cohorts: &[Cohort<'_>],
    is_for_people: bool,
) -> Vec<TableColumn> {
    let lines = cohorts.len() / comparison.series.len().max(1);
    let mut columns = Vec::new();
    for statistic in statistics.iter().filter(|it| it.role != Role::Label) {
        for own in cohorts.chunks(lines.max(1)) {
            let mut column = column(statistic, own, is_for_people);
            if column.cells.iter().all(Option::is_none) {
                continue;
            }
            if statistic.role == Role::Shared {
                columns.push(column);
                break;
            }
            let label = label_parts(own[0].method, comparison);
            column.name = format!("{} ({})", statistic.name, label.join(", "));
            column.title.splice(..0, label);
            columns.push(column);
        }
    }
    columns
}
