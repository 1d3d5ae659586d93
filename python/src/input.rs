//! The columns that Python hands in. An array is read where it lies.

use numpy::{PyReadonlyArrayDyn, PyUntypedArrayMethods};
use pyo3::prelude::*;
use tilesolve::Call;

macro_rules! columns {
    ($($variant:ident($tile:ty)),+) => {
        /// An array has a board for each index of its first axis, and is C-contiguous.
        #[derive(FromPyObject)]
        pub enum Column<'py> {
            $($variant(PyReadonlyArrayDyn<'py, $tile>),)+
            Texts(Vec<String>),
        }

        /// What a [`Column`] holds, in a form that needs no GIL.
        pub enum Cells<'a> {
            $($variant(&'a [$tile], &'a [usize]),)+
            Texts(Vec<String>),
        }

        impl Column<'_> {
            pub fn cells(&mut self) -> PyResult<Cells<'_>> {
                Ok(match self {
                    $(Self::$variant(array) => {
                        let sides = array.shape().get(1..).unwrap_or_default();
                        Cells::$variant(array.as_slice()?, sides)
                    })+
                    Self::Texts(texts) => Cells::Texts(std::mem::take(texts)),
                })
            }
        }

        impl<'a> Cells<'a> {
            pub fn add_to<'call>(self, call: Call<'call>, name: &str) -> Call<'call>
            where
                'a: 'call,
            {
                match self {
                    $(Self::$variant(tiles, sides) => call.array(name, tiles, sides),)+
                    Self::Texts(texts) => call.column(name, texts),
                }
            }
        }
    };
}

columns!(
    I16(i16),
    I64(i64),
    U8(u8),
    I32(i32),
    I8(i8),
    U16(u16),
    U32(u32),
    U64(u64)
);
