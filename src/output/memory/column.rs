//! One column while its cells arrive. It ends as the narrowest type that holds them all unchanged.

use super::{ResultColumn, Values};
use crate::output::{cell::ValueType, format::spool::push_unescaped};

pub(super) struct GrowingColumn {
    name: String,
    declared: ValueType,
    /// The cells for as long as all are integers. After that they are all in `texts`.
    integers: Vec<i64>,
    texts: Option<Texts>,
    /// The narrowest that holds every cell so far. `None` while there are only nulls.
    fit: Option<Fit>,
    /// As far as the last missing cell.
    missing: Vec<bool>,
    rows: usize,
}

/// Each holds all that those before it do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Integer,
    Real,
    Json,
    Text,
}

#[derive(Default)]
struct Texts {
    joined: Vec<u8>,
    ends: Vec<usize>,
}

impl GrowingColumn {
    pub fn new(name: String, declared: ValueType) -> Self {
        Self {
            name,
            declared,
            integers: Vec::new(),
            texts: None,
            fit: None,
            missing: Vec::new(),
            rows: 0,
        }
    }

    pub fn bytes(&self) -> u64 {
        let texts = self.texts.as_ref().map_or(0, |texts| texts.joined.len());
        (texts + self.rows * size_of::<i64>() + self.missing.len()) as u64
    }

    #[inline(always)]
    pub fn push(&mut self, cell: &[u8]) {
        match integer(cell).filter(|_| self.texts.is_none()) {
            Some(number) => {
                self.integers.push(number);
                self.fit = Some(Fit::Integer);
            }
            None if cell.is_empty() => self.push_null(),
            None => self.push_text(cell),
        }
        self.rows += 1;
    }

    fn push_null(&mut self) {
        self.missing.resize(self.rows, false);
        self.missing.push(true);
        match &mut self.texts {
            Some(texts) => texts.push(b""),
            None => self.integers.push(0),
        }
    }

    fn push_text(&mut self, cell: &[u8]) {
        self.fit = self.fit.max(Some(Fit::of(cell)));
        self.as_texts()
            .push(cell.strip_prefix(b"\"").unwrap_or(cell));
    }

    fn as_texts(&mut self) -> &mut Texts {
        self.texts.get_or_insert_with(|| {
            let mut texts = Texts::default();
            for (row, number) in std::mem::take(&mut self.integers).into_iter().enumerate() {
                match self.missing.get(row) {
                    Some(true) => texts.push(b""),
                    _ => texts.push(itoa::Buffer::new().format(number).as_bytes()),
                }
            }
            texts
        })
    }

    pub fn finish(mut self) -> ResultColumn {
        let fit = self.fit.unwrap_or(match self.declared {
            ValueType::Integer => Fit::Integer,
            ValueType::Text | ValueType::Tiles => Fit::Text,
            _ => Fit::Real,
        });
        let values = if fit == Fit::Integer {
            Values::Integers(self.integers)
        } else {
            let texts = std::mem::take(self.as_texts()).into_strings();
            let real = |text: String| text.parse().unwrap_or(f64::NAN);
            match fit {
                Fit::Text => Values::Texts(Box::new(texts)),
                Fit::Json => Values::Json(Box::new(texts)),
                _ => Values::Reals(texts.map(real).collect()),
            }
        };
        if !self.missing.is_empty() {
            self.missing.resize(self.rows, false);
        }
        ResultColumn::new(self.name, values, self.missing)
    }
}

impl Fit {
    fn of(cell: &[u8]) -> Self {
        let digits = cell.strip_prefix(b"-").unwrap_or(cell);
        match digits {
            [b'"', ..] => Self::Text,
            _ if integer(cell).is_some() => Self::Integer,
            // A rank may be too large for any type of number.
            _ if digits.iter().all(u8::is_ascii_digit) => Self::Json,
            [b'0'..=b'9', ..] => Self::Real,
            _ => Self::Json,
        }
    }
}

/// Only a number that is spelt as it would be printed, since it may yet have to be text again.
#[inline(always)]
fn integer(text: &[u8]) -> Option<i64> {
    let digits = text.strip_prefix(b"-").unwrap_or(text);
    if let [] | [b'0', _, ..] = digits {
        return None;
    }
    let mut number: i64 = 0;
    for digit in digits {
        let digit = char::from(*digit).to_digit(10)?;
        number = number.checked_mul(10)?.checked_add(digit.into())?;
    }
    match digits.len() == text.len() {
        true => Some(number),
        false => (number != 0).then_some(-number),
    }
}

impl Texts {
    fn push(&mut self, text: &[u8]) {
        push_unescaped(&mut self.joined, text);
        self.ends.push(self.joined.len());
    }

    fn into_strings(self) -> impl Iterator<Item = String> + Send + Sync {
        let mut start = 0;
        self.ends.into_iter().map(move |end| {
            let text = &self.joined[std::mem::replace(&mut start, end)..end];
            String::from_utf8_lossy(text).into_owned()
        })
    }
}
