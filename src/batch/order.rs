//! Puts finished pieces in order for the sink.

use super::{Piece, RowBuffer, Sink, Waiting};

pub(super) struct Order<'a, S: Sink> {
    sink: &'a mut S,
    /// `None` if the sink takes any order.
    next_place: Option<u64>,
    waiting: Waiting<S::Rows>,
    waiting_bytes: usize,
    most_waiting_bytes: usize,
    /// The places that are written or waiting.
    done: u64,
    is_sealed: bool,
}

/// What a piece costs while it waits, with its share of the map.
fn footprint<R: RowBuffer>(piece: &Piece<R>) -> usize {
    piece.rows.bytes() + 2 * size_of::<Piece<R>>()
}

impl<'a, S: Sink> Order<'a, S> {
    pub fn new(sink: &'a mut S, most_waiting_bytes: usize) -> Self {
        Self {
            next_place: sink.first_place(),
            sink,
            waiting: Waiting::new(),
            waiting_bytes: 0,
            most_waiting_bytes,
            done: 0,
            is_sealed: false,
        }
    }

    pub fn accept_held(&mut self) -> Result<(), S::Error> {
        let mut held = self.sink.take_held().into_iter();
        held.try_for_each(|mut piece| self.accept(&mut piece))
    }

    pub fn accept(&mut self, piece: &mut Piece<S::Rows>) -> Result<(), S::Error> {
        if self.is_sealed {
            return Ok(());
        }
        self.done += piece.places.end - piece.places.start;
        match self.next_place {
            None => self.sink.write(piece),
            Some(next) if next == piece.places.start => self.write_from(piece),
            Some(_) => self.keep(piece),
        }
    }

    /// Writes the piece, and those that waited for it. If the sink fails or panics, the turn stays
    /// where it was, so nothing later is ever written.
    fn write_from(&mut self, piece: &mut Piece<S::Rows>) -> Result<(), S::Error> {
        let mut next = piece.places.end;
        self.sink.write(piece)?;
        while let Some(mut piece) = self.waiting.remove(&next) {
            self.waiting_bytes -= footprint(&piece);
            next = piece.places.end;
            self.sink.write(&mut piece)?;
        }
        self.next_place = Some(next);
        Ok(())
    }

    fn keep(&mut self, piece: &mut Piece<S::Rows>) -> Result<(), S::Error> {
        let piece = Piece {
            places: piece.places.clone(),
            rows: piece.rows.take(),
        };
        self.sink.note_waiting(&piece)?;
        self.waiting_bytes += footprint(&piece);
        self.waiting.insert(piece.places.start, piece);
        Ok(())
    }

    /// The place whose turn it is, if too many rows wait for it.
    pub fn overdue(&self) -> Option<u64> {
        (self.next_place).filter(|_| self.waiting_bytes > self.most_waiting_bytes)
    }

    pub fn flush(&mut self) -> Result<(), S::Error> {
        if self.is_sealed {
            return Ok(());
        }
        self.sink.flush()
    }

    /// Returns the number of finished places.
    pub fn tick(&mut self) -> Result<u64, S::Error> {
        self.sink.tick(&self.waiting)?;
        Ok(self.done)
    }

    /// Lets the sink keep what it can, and gives it nothing more.
    pub fn seal(&mut self) {
        self.is_sealed = true;
        self.sink.salvage(&self.waiting);
    }
}
