//! Every kind of machine and crowd, behind one interface.

use playchart_core::crowd::{Columns, Herd};
use playchart_core::outline::Outline;
use playchart_core::runtime::{self, Backend};

use crate::{Agent, Compiled, Crowd, Live, Machine, Save, StateId};

/// What a lone machine goes by.
pub const ALONE: Agent = Agent::from_bits(1 << 32);

/// Gets an agent, and a test of whether one of the outline's states is active in it.
pub type Visitor<'a> = &'a mut dyn FnMut(Agent, &dyn Fn(StateId) -> bool);

/// It cannot be named, so that nothing else can be watched.
pub trait Subject: Send + 'static {
    fn is_crowd(&self) -> bool {
        false
    }
    fn outline(&self) -> &Outline;
    fn sources(&self) -> Vec<(String, String)>;
    /// As the save of a lone machine.
    fn snapshot(&self, agent: Agent) -> Option<Save>;
    /// Visits the agents of one page. False if there is no such page.
    fn visit(&self, page: usize, visitor: Visitor<'_>) -> bool;
}

fn compiled_sources<M: Compiled>() -> Vec<(String, String)> {
    M::__SOURCES.iter().map(|&(path, text)| (path.into(), text.into())).collect()
}

impl<M: Compiled> Subject for M {
    fn outline(&self) -> &Outline {
        M::__OUTLINE
    }

    fn sources(&self) -> Vec<(String, String)> {
        compiled_sources::<M>()
    }

    fn snapshot(&self, _: Agent) -> Option<Save> {
        self.save().ok()
    }

    fn visit(&self, _: usize, visitor: Visitor<'_>) -> bool {
        visitor(ALONE, &|state| self.is(M::STATES[state.index() - 1]));
        true
    }
}

impl Subject for Machine {
    fn outline(&self) -> &Outline {
        self.chart.outline()
    }

    fn sources(&self) -> Vec<(String, String)> {
        self.chart.image().sources.clone()
    }

    fn snapshot(&self, _: Agent) -> Option<Save> {
        self.save().ok()
    }

    fn visit(&self, _: usize, visitor: Visitor<'_>) -> bool {
        let read = |slot| self.chart.image().read(self.memory.stored(), slot);
        visitor(ALONE, &|state| runtime::is_active(self.chart.outline(), read, state));
        true
    }
}

impl<M: Compiled> Subject for Live<M> {
    fn outline(&self) -> &Outline {
        self.machine.outline()
    }

    fn sources(&self) -> Vec<(String, String)> {
        self.machine.sources()
    }

    fn snapshot(&self, agent: Agent) -> Option<Save> {
        self.machine.snapshot(agent)
    }

    fn visit(&self, page: usize, visitor: Visitor<'_>) -> bool {
        self.machine.visit(page, visitor)
    }
}

fn visit_page<B: Columns>(herd: &Herd<B>, page: usize, visitor: Visitor<'_>) -> bool {
    let Some(agents) = herd.agents_of_page(page) else { return false };
    for (agent, (column, row)) in agents.filter_map(|agent| Some((agent, herd.find(agent)?))) {
        let read = |slot| herd.chart.read_at(column, row, slot);
        visitor(agent, &|state| runtime::is_active(herd.chart.outline(), read, state));
    }
    true
}

macro_rules! crowds {
    ($(impl$(<$compiled:ident>)? for $member:ty: |$crowd:pat_param| $sources:expr;)*) => {$(
        impl$(<$compiled: Compiled>)? Subject for Crowd<$member> where Self: Send + 'static {
            fn is_crowd(&self) -> bool {
                true
            }

            fn outline(&self) -> &Outline {
                self.herd.chart.outline()
            }

            fn sources(&self) -> Vec<(String, String)> {
                let $crowd = self;
                $sources
            }

            fn snapshot(&self, agent: Agent) -> Option<Save> {
                self.herd.save_agent(agent)
            }

            fn visit(&self, page: usize, visitor: Visitor<'_>) -> bool {
                visit_page(&self.herd, page, visitor)
            }
        }
    )*};
}

crowds! {
    impl<M> for M: |_| compiled_sources::<M>();
    impl for Machine: |crowd| crowd.origin.image().sources.clone();
    impl<M> for Live<M>: |crowd| crowd.origin.image().sources.clone();
}
