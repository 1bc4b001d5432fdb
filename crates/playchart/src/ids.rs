//! The ids that a game holds, which stay good through reloads however the chart is reordered.
//!
//! In a chart that was just loaded they are its own. After an edit each still means the thing that has or had that
//! name, and new things get ids after the last.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::sync::OnceLock;

use playchart_core::outline::Outline;
use playchart_core::save::Finder;

use crate::{EventId, InputId, StateId, TagId, VarId};

/// The name spaces in which a game looks things up.
#[derive(Clone, Copy)]
pub(crate) enum Space {
    State,
    Event,
    Input,
    Var,
    Tag,
}

/// How one thing is found in an edited chart.
#[derive(Clone)]
struct Key {
    /// The game's id for a variable's state; zero for anything else.
    state: u32,
    name: Box<str>,
    /// The other names that it has had, the latest last.
    earlier_names: Vec<Box<str>>,
}

/// What each of the game's ids in one space stands for.
#[derive(Default)]
struct Table {
    /// By the game's id: the chart's own, if it has that thing.
    own: Vec<Option<u32>>,
    /// By the chart's own id: the game's.
    game: Vec<u32>,
    /// By the game's id.
    keys: Vec<Key>,
}

impl Table {
    /// For an edited chart, whose things have these states and names. `find` gives its id for an earlier such pair.
    fn followed_by<'a>(
        &self,
        things: impl Iterator<Item = (u32, &'a str)>,
        find: impl Fn(u32, &str) -> Option<u32>,
    ) -> Self {
        let things: Vec<_> = things.collect();
        let (mut keys, mut own, mut game) = (self.keys.clone(), Vec::new(), vec![None; things.len()]);
        for (id, key) in (0..).zip(&mut keys) {
            let found =
                [&key.name].into_iter().chain(key.earlier_names.iter().rev()).find_map(|name| find(key.state, name));
            own.push(found);
            if let Some(found) = found {
                let name = things[found as usize].1;
                game[found as usize].get_or_insert(id);
                if *key.name != *name {
                    key.earlier_names.retain(|earlier| **earlier != *name);
                    key.earlier_names.push(std::mem::replace(&mut key.name, name.into()));
                }
            }
        }
        let game = (0..).zip(game).zip(things).map(|((id, game), (state, name))| {
            game.unwrap_or_else(|| {
                own.push(Some(id));
                keys.push(Key { state, name: name.into(), earlier_names: Vec::new() });
                keys.len() as u32 - 1
            })
        });
        Self { game: game.collect(), own, keys }
    }

    #[inline]
    fn own(&self, id: u32) -> Option<u32> {
        *self.own.get(id as usize)?
    }
}

#[derive(Default)]
pub(crate) struct Ids {
    states: Table,
    events: Table,
    inputs: Table,
    vars: Table,
    tags: Table,
    by_name: [OnceLock<HashMap<String, u32>>; Space::Tag as usize + 1],
}

/// Stands for the chart itself, since a state may have the chart's name.
const CHART: &str = "";

impl Ids {
    pub fn new(outline: &Outline) -> Self {
        Self::default().followed_by(outline)
    }

    /// The same ids, for an edited chart.
    pub fn followed_by(&self, outline: &Outline) -> Self {
        let finder = LazyCell::new(|| Finder::new(outline));
        let names = [CHART].into_iter().chain(outline.states[1..].iter().map(|state| &*state.name));
        let states = self.states.followed_by(names.map(|name| (0, name)), |_, name| match name {
            CHART => Some(0),
            _ => Some(finder.state(name)?.0),
        });
        let names = outline.vars.iter().map(|var| (states.game[var.state.index()], &*var.name));
        let vars = self.vars.followed_by(names, |state, name| Some(finder.var(StateId(states.own(state)?), name)?.0));
        let names = outline.events.iter().map(|event| (0, event.name()));
        let events = self.events.followed_by(names, |_, name| Some(finder.event(name)?.0));
        let names = outline.inputs.iter().map(|input| (0, &*input.name));
        let inputs = self.inputs.followed_by(names, |_, name| Some(finder.input(name)?.0));
        let tag_ids: HashMap<_, _> = outline.tags.iter().map(|tag| &*tag.name).zip(0..).collect();
        let names = outline.tags.iter().map(|tag| (0, &*tag.name));
        let tags = self.tags.followed_by(names, |_, name| tag_ids.get(name).copied());
        Self { states, events, inputs, vars, tags, by_name: Default::default() }
    }

    /// The chart's own id for one of its states. The chart itself is not among them.
    #[inline]
    pub fn state(&self, id: StateId) -> Option<StateId> {
        self.states.own(id.0).filter(|&own| own != 0).map(StateId)
    }

    /// The game's id for one of the chart's own.
    pub fn game_state(&self, own: StateId) -> StateId {
        StateId(self.states.game[own.index()])
    }

    /// The game's id for each state, in written order.
    pub fn states(&self) -> impl Iterator<Item = StateId> {
        self.states.game[1..].iter().copied().map(StateId)
    }

    #[inline]
    pub fn event(&self, id: EventId) -> Option<EventId> {
        self.events.own(id.0).map(EventId)
    }

    /// The chart's own id for each of the game's.
    pub fn events(&self) -> impl Iterator<Item = Option<EventId>> {
        self.events.own.iter().map(|own| own.map(EventId))
    }

    #[inline]
    pub fn input(&self, id: InputId) -> Option<InputId> {
        self.inputs.own(id.0).map(InputId)
    }

    /// The chart's own id for each of the game's.
    pub fn inputs(&self) -> impl Iterator<Item = Option<InputId>> {
        self.inputs.own.iter().map(|own| own.map(InputId))
    }

    #[inline]
    pub fn var(&self, id: VarId) -> Option<VarId> {
        self.vars.own(id.0).map(VarId)
    }

    #[inline]
    pub fn tag(&self, id: TagId) -> Option<TagId> {
        self.tags.own(id.0).map(TagId)
    }

    /// The game's ids, by the names in the chart that these are for. What is private is among them.
    pub fn by_name(&self, outline: &Outline, space: Space) -> &HashMap<String, u32> {
        let (table, name): (_, &dyn Fn(usize) -> String) = match space {
            Space::State => (&self.states, &|own| outline.states[own].name.to_string()),
            Space::Event => (&self.events, &|own| outline.events[own].name().into()),
            Space::Input => (&self.inputs, &|own| outline.inputs[own].name.to_string()),
            Space::Var => (&self.vars, &|own| outline.full_name(&outline.vars[own])),
            Space::Tag => (&self.tags, &|own| outline.tags[own].name.to_string()),
        };
        self.by_name[space as usize].get_or_init(|| {
            let ids = table.game.iter().enumerate().skip(usize::from(matches!(space, Space::State)));
            ids.map(|(own, &id)| (name(own), id)).collect()
        })
    }
}
