//! Shortcuts for a host that is told of each state's entry and exit, and of nothing else.
//!
//! Few hosts are, so each machine works one out when it first needs it, from the bytecode that has the signals.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::path::{Path, Stop};
use crate::interpreter::code::{FRAME_HEADER, Instruction};
use crate::interpreter::execute::call;
use crate::interpreter::{Bound, Glimpse, Host, Image};
use crate::plan::ARGUMENT;
use crate::runtime::Entry;

/// A chart with more pairs of a state and an event has no table, since each machine would have its own.
const MOST_CELLS: usize = 4096;
const MOST_INSTRUCTIONS: usize = 1000;

#[derive(Clone, Debug)]
struct Shortcut {
    /// Stores of constants, signals, and actions with constant values.
    steps: Box<[Instruction]>,
    verdict: u64,
}

/// For each leaf and event: whether that has been worked out, and then whether it has a shortcut.
#[derive(Clone, Debug, Default)]
pub(in crate::interpreter) struct TracedShortcuts(Vec<Option<Option<Shortcut>>>);

impl TracedShortcuts {
    /// Does what choosing rules for the event would, and gives the verdict, if there is a shortcut.
    pub fn take<M, H: Host + ?Sized>(
        &mut self,
        chart: &Bound<M>,
        event: u64,
        registers: &mut [u64],
        host: &mut H,
    ) -> Option<u64> {
        let image = &*chart.image;
        let (outline, events) = (&image.outline, image.outline.events.len());
        let (leaf, cells) = (registers[image.chart_cell() as usize], outline.states.len() * events);
        if self.0.is_empty() && cells <= MOST_CELLS {
            self.0.resize(cells, None);
        }
        let cell = self.0.get_mut(leaf as usize * events + event as usize)?;
        let shortcut = cell.get_or_insert_with(|| trace(image, leaf, event)).as_ref()?;
        for step in &shortcut.steps {
            if let Instruction::Load { to, word } = *step {
                registers[to as usize] = word;
            } else if let Instruction::Signal(signal) = *step {
                host.__glimpse(signal, Glimpse(registers));
            } else if let Instruction::ActWords { function, words } = *step {
                host.act(call(chart, function, words.of(&image.code.words)));
            }
        }
        Some(shortcut.verdict)
    }
}

/// Gives up at anything that the leaf and the event do not decide.
#[cold]
fn trace(image: &Image, leaf: u64, event: u64) -> Option<Shortcut> {
    let routine = image.code.observed[Entry::Choose as usize]?;
    let mut path = Path::new(routine, image.slot_registers());
    path.signals_states = true;
    path.know(image.chart_cell(), leaf);
    path.know(routine.frame + FRAME_HEADER + ARGUMENT, event);
    let Stop::End(Instruction::ReturnWord { word, .. }) = path.run(&image.code, &mut [], &mut { MOST_INSTRUCTIONS })
    else {
        return None;
    };
    let is_simple =
        |step: &_| matches!(step, Instruction::Load { .. } | Instruction::Signal(_) | Instruction::ActWords { .. });
    path.residue.iter().all(is_simple).then(|| Shortcut { steps: path.residue.into(), verdict: word })
}
