//! A single machine or a crowd, as the inspector reads it.

use playchart_core::crowd::Columns;
use playchart_core::interface::{AnyInput, IdMap, Operation, RecordedCall};
use playchart_core::outline::{Outline, RunInfo, SlotId};
use playchart_core::runtime::{self, Backend};
use playchart_core::save;

use crate::{Agent, Crowd, Member, Save, StateId};

/// What a single machine goes by.
pub const ALONE: Agent = Agent::from_bits(1 << 32);

/// Gets an agent, and a test of whether one of the outline's states is active in it.
pub type Visitor<'a> = &'a mut dyn FnMut(Agent, &dyn Fn(StateId) -> bool);

/// What the link reads.
pub trait Subject: Send + 'static {
    fn is_crowd(&self) -> bool {
        false
    }
    fn outline(&self) -> &Outline;
    fn sources(&self) -> Vec<(String, String)>;
    fn has(&self, _: Agent) -> bool {
        true
    }
    /// As the save of a single machine.
    fn snapshot(&self, agent: Agent) -> Option<Save>;
    /// The `run` that has a ticket.
    fn run_with(&self, agent: Agent, ticket: u64) -> Option<&RunInfo>;
    /// Visits the agents of one page. False if there is no such page.
    fn visit(&self, page: usize, visitor: Visitor<'_>) -> bool;
}

/// It cannot be named, so that nothing else can be watched.
pub trait Sealed: Subject + Clone {
    fn ids(&self) -> &impl IdMap;

    /// `None` for a call that is refused.
    fn describe(&self, operation: impl Operation) -> Option<RecordedCall> {
        Some(operation.resolve(self.ids(), self.outline()).ok()?.record(self.outline()))
    }

    /// The same for `set`.
    fn describe_set<Slots>(&self, input: impl AnyInput<Slots>) -> Option<RecordedCall> {
        let own = self.ids().own_input(input.input_id())?;
        Some(RecordedCall::Set { input: own.0, word: input.word(self.outline().inputs[own.index()].ty)? })
    }
}

impl<M: Member> Sealed for M {
    fn ids(&self) -> &impl IdMap {
        self.origin()
    }
}

impl<M: Member> Sealed for Crowd<M> {
    fn ids(&self) -> &impl IdMap {
        &self.origin
    }
}

impl<M: Member> Subject for M {
    fn outline(&self) -> &Outline {
        self.parts().0.outline()
    }

    fn sources(&self) -> Vec<(String, String)> {
        M::files(self.origin())
    }

    fn snapshot(&self, _: Agent) -> Option<Save> {
        let (chart, data, work) = self.parts();
        save::save(chart, data, work).ok()
    }

    fn run_with(&self, _: Agent, ticket: u64) -> Option<&RunInfo> {
        let (chart, data, _) = self.parts();
        find_run(self.outline(), |slot| chart.read(data, slot), ticket)
    }

    fn visit(&self, _: usize, visitor: Visitor<'_>) -> bool {
        let (chart, data, _) = self.parts();
        visitor(ALONE, &|state| runtime::is_active(chart.outline(), |slot| chart.read(data, slot), state));
        true
    }
}

impl<M: Member> Subject for Crowd<M> {
    fn is_crowd(&self) -> bool {
        true
    }

    fn outline(&self) -> &Outline {
        self.storage.chart.outline()
    }

    fn sources(&self) -> Vec<(String, String)> {
        M::files(&self.origin)
    }

    fn has(&self, agent: Agent) -> bool {
        self.contains(agent)
    }

    fn snapshot(&self, agent: Agent) -> Option<Save> {
        self.storage.save_agent(agent)
    }

    fn run_with(&self, agent: Agent, ticket: u64) -> Option<&RunInfo> {
        let (column, row) = self.storage.find(agent)?;
        find_run(self.outline(), |slot| self.storage.chart.read_at(column, row, slot), ticket)
    }

    fn visit(&self, page: usize, visitor: Visitor<'_>) -> bool {
        let Some(agents) = self.storage.agents_of_page(page) else { return false };
        for (agent, (column, row)) in agents.filter_map(|agent| Some((agent, self.storage.find(agent)?))) {
            let read = |slot| self.storage.chart.read_at(column, row, slot);
            visitor(agent, &|state| runtime::is_active(self.outline(), read, state));
        }
        true
    }
}

/// States that exclude each other share the slots of their tickets, and one with no ticket holds zero.
fn find_run(outline: &Outline, read: impl Fn(SlotId) -> u64 + Copy, ticket: u64) -> Option<&RunInfo> {
    let is_active = |state| state == StateId::CHART || runtime::is_active(outline, read, state);
    outline.runs.iter().find(|run| ticket != 0 && read(run.ticket) == ticket && is_active(run.state))
}
