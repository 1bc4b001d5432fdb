//! Setting an input of an interpreted machine.

use super::column::{Field, Rows};
use super::image::{Image, Memory};
use crate::outline::{InputId, SlotId};
use crate::runtime::{Phase, set_input};
use crate::value::Type;

/// All that setting one input needs, in one cache line.
#[derive(Clone, Copy, Debug)]
pub struct InputPlace {
    /// Its type.
    pub ty: Type,
    /// Its slot.
    pub slot: SlotId,
    register: usize,
    field: Field,
    row_width: usize,
}

impl Image {
    /// Where an input is kept.
    pub fn input_place(&self, input: InputId) -> InputPlace {
        let (input, packing) = (&self.outline.inputs[input.index()], &self.packing);
        let (register, field) = (self.base + input.slot.index(), packing.field(input.slot));
        InputPlace { ty: input.ty, slot: input.slot, register, field, row_width: packing.row_width() }
    }
}

impl InputPlace {
    /// Writes it in a single machine.
    #[inline(always)]
    pub fn set(&self, memory: &mut Memory, word: u64) {
        set_input(&mut memory.registers[self.register], word, &mut memory.phase);
    }

    /// Writes it in one row, and says whether that left its machine with something to do.
    #[inline(always)]
    pub fn set_in_row(&self, rows: &mut Rows, row: usize, word: u64) -> bool {
        let row = &mut rows.bytes[row * self.row_width..];
        let mut phase = Phase::from_byte(row[0]);
        let is_stale = set_input(&mut self.field.read(row), word, &mut phase);
        self.field.write(row, word);
        row[0] = phase as u8;
        is_stale
    }
}
