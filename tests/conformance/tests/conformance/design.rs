//! Random machines of State objects, whose hooks write a trace. `tests/cpp` holds the C++ classes to them too.

use playchart::objects::{Builder, Clock, Game, Move, Reply, State};
use playchart_generator::{Rng, Tree};

pub const EVENTS: usize = 4;

#[derive(Clone, Copy, Debug)]
pub enum Reaction {
    Pass,
    Stay,
    Go(usize),
    Push(usize),
    Pop,
}

/// Runs `$code` with the constant `N` set to a number that is known only at run time.
macro_rules! with_const {
    ($n:ident = $value:expr, $code:expr) => {
        with_const!($n = $value, $code, 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16)
    };
    ($n:ident = $value:expr, $code:expr, $($each:literal)*) => {
        match $value {
            $($each => {
                const $n: usize = $each;
                $code
            })*
            other => panic!("there is no type for state {other}"),
        }
    };
}
pub(crate) use with_const;

pub struct Trace;

impl Game for Trace {
    type Context<'frame> = Vec<String>;
    type Event = usize;
}

pub struct Node<const N: usize>([Reaction; EVENTS]);

fn timed(verb: &str, state: usize, clock: Clock) -> [String; 2] {
    [format!("{verb} S{state}"), format!("call at({state}, {}ms)", clock.time().as_millis())]
}

impl<const N: usize> State<Trace> for Node<N> {
    fn enter(&mut self, lines: &mut Vec<String>) {
        lines.push(format!("enter S{N}"));
    }

    fn exit(&mut self, lines: &mut Vec<String>, clock: Clock) {
        lines.extend(timed("exit", N, clock));
    }

    fn suspend(&mut self, lines: &mut Vec<String>, clock: Clock) {
        lines.extend(timed("suspend", N, clock));
    }

    fn resume(&mut self, lines: &mut Vec<String>, clock: Clock) {
        lines.extend(timed("resume", N, clock));
    }

    fn update(&mut self, lines: &mut Vec<String>, clock: Clock) -> Option<Move> {
        lines.push(format!("call at({N}, {}ms)", (clock.time() + clock.dt()).as_millis()));
        None
    }

    fn handle(&mut self, event: &usize, _: &mut Vec<String>, _: Clock) -> Reply {
        match self.0[*event] {
            Reaction::Pass => Reply::Pass,
            Reaction::Stay => Reply::Handled,
            Reaction::Go(target) => with_const!(T = target, Reply::go::<Node<T>>()),
            Reaction::Push(target) => with_const!(T = target, Reply::push::<Node<T>>()),
            Reaction::Pop => Reply::pop(),
        }
    }
}

pub struct Design {
    pub tree: Tree,
    pub reactions: Vec<[Reaction; EVENTS]>,
}

impl Design {
    pub fn new(rng: &mut Rng) -> Self {
        let tree = Tree::grow(rng, 7, false);
        let count = tree.states().len();
        let mut react = |state: usize| match rng.below(10) {
            0..4 => Reaction::Pass,
            4 => Reaction::Stay,
            5 => Reaction::Go(1 + rng.below(count)),
            6 => Reaction::Push(1 + rng.below(count)),
            7 => Reaction::Push(rng.pick(&tree.children(tree.parents[state]))),
            _ => Reaction::Pop,
        };
        let reactions = (0..=count)
            .map(|state| [(); EVENTS].map(|()| if state == 0 { Reaction::Pass } else { react(state) }))
            .collect();
        let mut design = Self { tree, reactions };
        for state in design
            .tree
            .states()
            .filter(|&state| !design.tree.chain(state).any(|s| design.is_pushed(s)))
            .collect::<Vec<_>>()
        {
            design.reactions[state] =
                design.reactions[state].map(|it| if matches!(it, Reaction::Pop) { Reaction::Pass } else { it });
        }
        design
    }

    pub fn is_pushed(&self, state: usize) -> bool {
        self.reactions.iter().flatten().any(|reaction| matches!(reaction, Reaction::Push(target) if *target == state))
    }

    pub fn objects(&self) -> playchart::objects::Machine<Trace> {
        let mut builder = Builder::new();
        for state in self.tree.states() {
            let reactions = self.reactions[state];
            let registration = with_const!(N = state, builder.register_with(move || Node::<N>(reactions)));
            if self.tree.parents[state] != 0 {
                with_const!(P = self.tree.parents[state], registration.under::<Node<P>>());
            }
            if self.is_pushed(state) {
                registration.catches_pop();
            }
        }
        builder.build().unwrap()
    }
}
