//! Interpreted machines side by side, each packed into the bytes that its slots need.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::mem;

use super::image::{Bound, Image, Memory, Scratch};
use crate::crowd::{Columns, Generation, prefetch};
use crate::outline::SlotId;
use crate::plan::{Life, Slot};
use crate::runtime::{Backend, Held, Phase};
use crate::source::Stored;

const GENERATION: core::ops::Range<usize> = 1..4;

/// Where one slot is in a row.
#[derive(Clone, Copy, Debug)]
pub(super) struct Field {
    offset: u32,
    width: u8,
}

impl Field {
    #[inline(always)]
    pub fn read(self, row: &[u8]) -> u64 {
        fn take<const N: usize>(bytes: &[u8]) -> [u8; N] {
            bytes.first_chunk().copied().unwrap_or([0; N])
        }
        let at = self.offset as usize;
        match self.width {
            1 => row[at].into(),
            2 => u16::from_le_bytes(take(&row[at..])).into(),
            4 => u32::from_le_bytes(take(&row[at..])).into(),
            _ => u64::from_le_bytes(take(&row[at..])),
        }
    }

    #[inline(always)]
    pub fn write(self, row: &mut [u8], word: u64) {
        let (at, bytes) = (self.offset as usize, word.to_le_bytes());
        match self.width {
            1 => row[at] = bytes[0],
            2 => row[at..at + 2].copy_from_slice(&bytes[..2]),
            4 => row[at..at + 4].copy_from_slice(&bytes[..4]),
            _ => row[at..at + 8].copy_from_slice(&bytes),
        }
    }
}

/// The layout of a row: the phase, the generation, then each slot that outlives a step.
#[derive(Debug)]
pub(super) struct Packing {
    /// By ascending slot.
    fields: Vec<Field>,
    /// The slot and the offset of each field that is 1, 2, 4 and 8 bytes wide. Copying these needs no branch on a width.
    by_width: [Vec<(usize, usize)>; 4],
    /// For each slot, the index of its field.
    positions: Vec<u32>,
    /// The row of a machine that has never started.
    fresh: Vec<u8>,
}

impl Packing {
    pub fn new(slots: &[Slot], states: usize) -> Self {
        let (fields, by_width, positions) = Default::default();
        let mut packing = Self { fields, by_width, positions, fresh: alloc::vec![Phase::Unstarted as u8, 0, 0, 0] };
        for (id, slot) in slots.iter().enumerate() {
            packing.positions.push(packing.fields.len() as u32);
            if slot.life != Life::Step {
                let field = Field { offset: packing.fresh.len() as u32, width: slot.bytes(states) };
                packing.fresh.extend(&slot.initial.to_le_bytes()[..field.width.into()]);
                packing.fields.push(field);
                packing.by_width[field.width.ilog2() as usize].push((id, field.offset as usize));
            }
        }
        packing
    }

    #[inline]
    pub fn field(&self, slot: SlotId) -> Field {
        self.fields[self.positions[slot.index()] as usize]
    }

    /// Gives each slot with its field. The width is a constant in each of the four loops.
    #[inline(always)]
    fn each_field(&self, mut visit: impl FnMut(usize, Field)) {
        macro_rules! for_widths {
            ($($width:literal)*) => {$(
                for &(slot, offset) in &self.by_width[u8::ilog2($width) as usize] {
                    visit(slot, Field { offset: offset as u32, width: $width });
                }
            )*};
        }
        for_widths!(1 2 4 8);
    }

    pub fn row_width(&self) -> usize {
        self.fresh.len()
    }

    #[inline]
    fn range(&self, row: usize) -> core::ops::Range<usize> {
        row * self.fresh.len()..(row + 1) * self.fresh.len()
    }
}

/// The machines of one page.
#[derive(Clone, Debug, Default)]
pub struct Rows {
    pub(super) bytes: Vec<u8>,
    /// Empty unless the chart holds events.
    held: Vec<Held>,
}

impl Image {
    /// The slots of one row.
    #[inline]
    pub fn stored_at<'a>(&self, rows: &'a Rows, row: usize) -> Stored<'a> {
        Stored::Row(&rows.bytes[self.packing.range(row)])
    }
}

impl<M> Columns for Bound<M> {
    type Column = Rows;
    type Worker = (Memory, Scratch);

    fn become_same(&mut self, other: &Self) -> bool {
        let differs = !Arc::ptr_eq(&self.image, &other.image) || self.host_ids != other.host_ids;
        if differs {
            *self = other.clone();
        }
        differs
    }

    fn worker(&self) -> Self::Worker {
        (self.image.memory(), Scratch::default())
    }

    fn rows(&self, rows: &Rows) -> usize {
        rows.bytes.len() / self.image.packing.fresh.len()
    }

    fn renew(&self, rows: &mut Rows, row: usize, generation: Generation) {
        let packing = &self.image.packing;
        match rows.bytes.get_mut(packing.range(row)) {
            Some(bytes) => bytes.copy_from_slice(&packing.fresh),
            None => {
                rows.bytes.extend(&packing.fresh);
                rows.held.extend(self.needs().held.then(Held::new));
            }
        }
        rows.bytes[packing.range(row)][GENERATION].copy_from_slice(&generation.0);
    }

    #[inline]
    fn generation(&self, rows: &Rows, row: usize) -> Generation {
        let bytes =
            rows.bytes.get(self.image.packing.range(row).start + GENERATION.start..).and_then(<[u8]>::first_chunk);
        Generation(bytes.copied().unwrap_or_default())
    }

    fn seed(&self, rows: &mut Rows, row: usize, seed: u64) {
        if let Some(slot) = self.image.outline.generator {
            self.image.packing.field(slot).write(&mut rows.bytes[self.image.packing.range(row)], seed);
        }
    }

    #[inline]
    fn prefetch(&self, rows: &Rows, row: usize) {
        let width = self.image.packing.fresh.len();
        prefetch(&rows.bytes, row * width, width);
    }

    #[inline]
    fn phase_at(&self, rows: &Rows, row: usize) -> Phase {
        Phase::from_byte(rows.bytes[self.image.packing.range(row).start])
    }

    #[inline]
    fn read_at(&self, rows: &Rows, row: usize, slot: SlotId) -> u64 {
        self.image.packing.field(slot).read(&rows.bytes[self.image.packing.range(row)])
    }

    fn held_at<'a>(&self, rows: &'a Rows, row: usize) -> Option<&'a Held> {
        rows.held.get(row)
    }

    fn copy_row(&self, rows: &Rows, row: usize, to: &mut Memory) {
        let (packing, base) = (&self.image.packing, self.image.base);
        let bytes = &rows.bytes[packing.range(row)];
        to.phase = Phase::from_byte(bytes[0]);
        to.registers.clear();
        to.registers.resize(self.image.code.registers as usize, 0);
        packing.each_field(
            #[inline(always)]
            |slot, field| to.registers[base + slot] = field.read(bytes),
        );
        to.copy_held(rows.held.get(row));
    }

    fn copy_column(to: &mut Rows, from: &Rows) {
        to.bytes.clone_from(&from.bytes);
        to.held.clone_from(&from.held);
    }

    #[inline(always)]
    fn lend<T>(
        &self,
        rows: &mut Rows,
        row: usize,
        (memory, scratch): &mut Self::Worker,
        borrow: impl FnOnce(&mut Memory, &mut Scratch) -> T,
    ) -> T {
        let (packing, base) = (&self.image.packing, self.image.base);
        let (bytes, mut held) = (&mut rows.bytes[packing.range(row)], rows.held.get_mut(row));
        let mut swap_held = |memory: &mut Memory| {
            if let (Some(held), Some(other)) = (&mut held, &mut memory.held) {
                mem::swap(*held, other);
            }
        };
        memory.phase = Phase::from_byte(bytes[0]);
        let slots = &mut memory.registers[base..];
        packing.each_field(
            #[inline(always)]
            |slot, field| slots[slot] = field.read(bytes),
        );
        swap_held(memory);
        let result = borrow(memory, scratch);
        swap_held(memory);
        let slots = &memory.registers[base..];
        packing.each_field(
            #[inline(always)]
            |slot, field| field.write(bytes, slots[slot]),
        );
        bytes[0] = memory.phase as u8;
        result
    }
}
