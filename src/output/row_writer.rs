//! The columns that a run has chosen, in the format that it has chosen.

use std::collections::HashSet;

use super::{
    AskedColumns, Column, Format,
    cell::{Cell, ValueType},
    format::{RowFormat, UsesFormat},
};
use crate::{
    error::Error,
    input::{ParsedRecord, Projected, Value},
    system::{AlignedVec, aligned},
};

#[derive(Clone, Copy, PartialEq)]
enum Chosen<C> {
    Own(C),
    /// One of the input's columns, by its place among them.
    Carried(usize),
}

/// What the default columns are, beside those that a kind of row always has.
#[derive(Clone)]
pub struct Defaults<C> {
    /// Those that options bring.
    pub extra: Vec<C>,
    pub has_carried: bool,
    /// One that comes after the input's.
    pub last: Option<C>,
}

pub struct RowWriter<C> {
    format: Format,
    on_terminal: bool,
    /// Whether an amount may have a fraction.
    pub has_costs: bool,
    chosen: AlignedVec<Chosen<C>>,
    names: Vec<String>,
    /// Each name as the format puts it before a value.
    keys: Vec<Vec<u8>>,
}

impl<C: Column> RowWriter<C> {
    pub fn new(
        defaults: Defaults<C>,
        asked: &AskedColumns,
        carried: &[String],
        format: Format,
        on_terminal: bool,
    ) -> Result<Self, Error> {
        let own = Vec::from_iter(C::defaults().chain(defaults.extra.iter().copied()));
        let known = with_carried(&own, carried, &[]);
        let has_defaults = asked.has_defaults();
        let shown = if defaults.has_carried { carried } else { &[] };
        let mut columns = match has_defaults {
            true => with_carried(&own, shown, defaults.last.as_slice()),
            false => Vec::new(),
        };
        for name in asked.names() {
            let is_extra = |extra: &C| extra.name().eq_ignore_ascii_case(name);
            let chosen = match defaults.extra.iter().copied().find(is_extra) {
                Some(extra) => Chosen::Own(extra),
                None => find(name, &known, carried)?,
            };
            if !(has_defaults && columns.iter().any(|(_, other)| *other == chosen)) {
                columns.push((name.to_owned(), chosen));
            }
        }
        Ok(Self::of(columns, format, on_terminal))
    }

    /// In a format that has no lists, names the `width` cells of a list `tile_0`, `tile_1` and so on.
    pub fn spreading_tiles(mut self, width: usize) -> Self {
        if self.format.csv_delimiter().is_some() {
            let spread = |(name, own): (&String, ValueType)| match own {
                ValueType::Tiles => (0..width).map(|cell| format!("tile_{cell}")).collect(),
                _ => vec![name.clone()],
            };
            self.names = self
                .names
                .iter()
                .zip(self.types())
                .flat_map(spread)
                .collect();
        }
        self
    }

    pub fn spreads_tiles(&self) -> bool {
        self.names.len() > self.chosen.len()
    }

    fn types(&self) -> Vec<ValueType> {
        let type_of = |chosen: &Chosen<C>| match chosen {
            Chosen::Own(column) => match column.info().value_type {
                ValueType::Amount if self.has_costs => ValueType::Any,
                ValueType::Amount => ValueType::Integer,
                own => own,
            },
            Chosen::Carried(_) => ValueType::Any,
        };
        self.chosen.iter().map(type_of).collect()
    }

    /// The input's `carried` columns, between some of our own.
    pub fn around(
        first: &[C],
        carried: &[String],
        last: &[C],
        format: Format,
        on_terminal: bool,
    ) -> Self {
        Self::of(with_carried(first, carried, last), format, on_terminal)
    }

    fn of(columns: Vec<(String, Chosen<C>)>, format: Format, on_terminal: bool) -> Self {
        let (names, chosen): (Vec<String>, Vec<Chosen<C>>) = columns.into_iter().unzip();
        Self {
            format,
            on_terminal,
            has_costs: false,
            chosen: aligned(chosen),
            keys: format.apply(on_terminal, Keys(&names)),
            names,
        }
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn has(&self, column: C) -> bool {
        self.chosen.contains(&Chosen::Own(column))
    }

    /// Empty in a format that has none.
    pub fn header(&self) -> Vec<u8> {
        self.format
            .apply(self.on_terminal, Header(&self.names, &self.types()))
    }

    /// Appends a row. `fields` says where the record has each of the carried columns.
    #[inline(always)]
    pub fn write(
        &self,
        row: &C::Row<'_>,
        _: &ParsedRecord<'_>,
        fields: Projected<'_>,
        out: &mut Vec<u8>,
    ) {
        let append = AppendRow {
            writer: self,
            row,
            fields: Some(fields),
            out,
        };
        self.format.apply(self.on_terminal, append);
    }

    /// Appends a row that comes of no record.
    pub fn write_own(&self, row: &C::Row<'_>, out: &mut Vec<u8>) {
        let append = AppendRow {
            writer: self,
            row,
            fields: None,
            out,
        };
        self.format.apply(self.on_terminal, append);
    }
}

/// A carried column whose name is taken gains the prefix `input_`, and if a few of those are not
/// enough, its place as well.
fn with_carried<C: Column>(
    first: &[C],
    carried: &[String],
    last: &[C],
) -> Vec<(String, Chosen<C>)> {
    const MOST_PREFIXES: usize = 8;
    let own = |&column: &C| (column.name().to_owned(), Chosen::Own(column));
    let mut taken: HashSet<String> = first.iter().chain(last).map(|it| own(it).0).collect();
    let mut columns: Vec<_> = first.iter().map(own).collect();
    for (place, name) in carried.iter().enumerate() {
        let prefixed = (0..=MOST_PREFIXES).map(|count| "input_".repeat(count) + name);
        let numbered = (place + 1..).map(|number| format!("input_{name}_{number}"));
        let free = prefixed
            .chain(numbered)
            .find(|name| taken.insert(name.clone()));
        columns.extend(free.map(|name| (name, Chosen::Carried(place))));
    }
    columns.extend(last.iter().map(own));
    columns
}

/// A name in the very case that it is given in comes before one in another.
fn find<C: Column>(
    name: &str,
    defaults: &[(String, Chosen<C>)],
    carried: &[String],
) -> Result<Chosen<C>, Error> {
    let renamed = &defaults[defaults.len() - carried.len()..];
    let renamed = || renamed.iter().map(|(name, _)| name.as_str());
    let matching = |is_same: fn(&str, &str) -> bool| {
        let is_carried = carried.iter().any(|own| is_same(own, name));
        let own = C::ALL.iter().find(|info| is_same(info.name, name));
        let own = own.filter(|info| !(info.yields_to_input && is_carried));
        let is_prefixed = |own: &String| is_same(&format!("input_{own}"), name);
        let place = || {
            let place = renamed().position(|known| is_same(known, name));
            place.or_else(|| carried.iter().position(is_prefixed))
        };
        own.map(|info| Chosen::Own(info.column))
            .or_else(|| place().map(Chosen::Carried))
    };
    let found = matching(|a, b| a == b).or_else(|| matching(str::eq_ignore_ascii_case));
    found.ok_or_else(|| {
        let own = C::ALL.iter().map(|info| info.name);
        Error::unknown("column", name, own.chain(renamed()))
    })
}

struct Keys<'a>(&'a [String]);

impl UsesFormat for Keys<'_> {
    type Output = Vec<Vec<u8>>;

    fn with(self, format: impl RowFormat) -> Vec<Vec<u8>> {
        format.keys(self.0)
    }
}

struct Header<'a>(&'a [String], &'a [ValueType]);

impl UsesFormat for Header<'_> {
    type Output = Vec<u8>;

    fn with(self, format: impl RowFormat) -> Vec<u8> {
        format.header(self.0, self.1)
    }
}

struct AppendRow<'a, 'row, C: Column> {
    writer: &'a RowWriter<C>,
    row: &'a C::Row<'row>,
    fields: Option<Projected<'a>>,
    out: &'a mut Vec<u8>,
}

impl<C: Column> UsesFormat for AppendRow<'_, '_, C> {
    type Output = ();

    #[inline(always)]
    fn with(self, format: impl RowFormat) {
        let Self { writer, out, .. } = self;
        let start = out.len();
        for (index, chosen) in writer.chosen.iter().enumerate() {
            format.begin_cell(out, &writer.keys, index);
            let cell = Cell {
                out,
                format: &format,
            };
            match *chosen {
                Chosen::Own(column) => column.write(self.row, cell),
                Chosen::Carried(place) => {
                    let text = self
                        .fields
                        .and_then(|it| it.get(place))
                        .and_then(Value::text);
                    cell.fill(text.as_ref().map(|(text, kind)| (&**text, *kind)));
                }
            }
            format.end_cell(out);
        }
        format.end_row(out, start);
    }
}
