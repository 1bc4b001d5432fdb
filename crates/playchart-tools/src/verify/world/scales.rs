//! Asks the interpreter which child an `initial random` picks.

use std::sync::Arc;

use playchart_compiler::Origin;
use playchart_core::interpreter::{Bound, Memory, Scratch};
use playchart_core::outline::StateId;
use playchart_core::plan::Range;
use playchart_core::runtime::{self, Backend, Phase};
use playchart_core::{Word, random};

use super::seeds::giving;

/// A chart that does nothing but pick among some children, by weights that are its inputs.
pub(super) struct Scales {
    chart: Bound,
    memory: Memory,
    scratch: Scratch,
}

impl Scales {
    pub fn new(children: usize) -> Self {
        let each = |item: &str| (0..children).map(|at| item.replace('#', &at.to_string())).collect::<String>();
        let (items, weights) = (each("input w#: float; state C#;"), each("C#: w#,"));
        let text = format!("chart Scales {{ {items} initial random {{ {weights} }}; }}");
        let image = playchart_compiler::compile(Origin::text(&text)).expect("a chart had as many children");
        let chart = Bound::new(Arc::new(image));
        Self { memory: chart.image.memory(), scratch: Scratch::default(), chart }
    }

    /// The position of each child that can be picked, with the bits of the draws that pick it.
    pub fn outcomes(&mut self, weights: &[u64]) -> Vec<(u64, Range)> {
        for (input, &weight) in self.chart.outline().inputs.iter().zip(weights) {
            self.chart.write(&mut self.memory, input.slot, weight);
        }
        let (first, last) = (self.pick(0), self.pick(u64::MAX));
        let mut outcomes = vec![(first, Range::ALL)];
        self.split(Range::ALL, [first, last], &mut outcomes);
        outcomes
    }

    /// Higher bits never pick an earlier child, so halving finds where each child's draws begin.
    fn split(&mut self, bits: Range, [first, last]: [u64; 2], outcomes: &mut Vec<(u64, Range)>) {
        if first == last {
            return;
        }
        let middle = bits.low.midpoint(bits.high);
        if middle == bits.low {
            outcomes.last_mut().into_iter().for_each(|before| before.1.high = bits.low);
            return outcomes.push((last, Range { low: bits.high, high: u64::MAX }));
        }
        // Bits that draw the same `float` pick the same child.
        let share = |bits| random::float(&mut giving(bits), 0.0, 1.0).to_word();
        let picked = match share(middle) {
            same if same == share(bits.low) => first,
            same if same == share(bits.high) => last,
            _ => self.pick(middle),
        };
        self.split(Range { high: middle, ..bits }, [first, picked], outcomes);
        self.split(Range { low: middle, ..bits }, [picked, last], outcomes);
    }

    fn pick(&mut self, bits: u64) -> u64 {
        let Self { chart, memory, scratch } = self;
        memory.phase = Phase::Unstarted;
        chart.image.seed(memory, giving(bits));
        runtime::start(chart, memory, scratch, &mut ()).expect("a chart with no rules settles");
        chart.read(memory, chart.outline().state(StateId::CHART).cell) - 1
    }
}
