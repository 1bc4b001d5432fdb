//! The calls that are recorded: for each kind of subject, a table of them with their lines in a script.

#![allow(clippy::missing_errors_doc, reason = "the calls that they wrap document them")]

use std::time::Duration;

use super::{Watchable, Watched, lines};
use crate::{
    Agent, Crowd, CrowdGame, Error, EventId, Fault, Host, InputId, Machine, Member, Migration, Observed, Observer,
    Outcome, Save, StateId, StateMachine, Typed, Value,
};

/// Writes the calls that take a game `G`, with these bounds. Those in `recorded` end in their line, and `for` names
/// the one agent that a call is for. Those in `jumps` end in a test of whether the result replaced the machine.
macro_rules! with_game {
    (
        where $bounds:tt
        recorded { $(fn $name:ident $params:tt $(for $agent:ident)? -> $output:ty = $line:expr;)* }
        jumps { $(fn $jump:ident $jump_params:tt -> $jump_output:ty = $has_jumped:expr;)* }
    ) => {
        $(with_game!(@recorded $bounds $name $params $output, None$(.or(Some($agent)))?, $line);)*
        $(with_game!(@jump $bounds $jump $jump_params $jump_output, $has_jumped);)*
    };
    (@recorded [$($bounds:tt)*] $name:ident ($($arg:ident: $ty:ty),*) $output:ty, $agent:expr, $line:expr) => {
        #[doc = concat!("Calls `", stringify!($name), "`, and records it.")]
        pub fn $name<G>(&mut self, $($arg: $ty,)* game: &mut G) -> Result<$output, Fault> where G: ?Sized, $($bounds)* {
            self.record($agent, $line, |inner, tape| match tape {
                None => inner.$name($($arg,)* game),
                Some(tape) => inner.$name($($arg,)* &mut Observed::new(game, tape as &mut (dyn Observer + 'static))),
            })
        }
    };
    (@jump [$($bounds:tt)*] $name:ident ($($arg:ident: $ty:ty),*) $output:ty, $has_jumped:expr) => {
        #[doc = concat!("Calls `", stringify!($name), "`. If that changes anything, the recording jumps there.")]
        pub fn $name<G>(&mut self, $($arg: $ty,)* game: &mut G) -> Result<$output, Error> where G: ?Sized, $($bounds)* {
            let output = self.inner.$name($($arg,)* game)?;
            if ($has_jumped)(&output) {
                self.jump();
            }
            Ok(output)
        }
    };
}

/// A machine from [`chart!`](crate::chart!), compiled or live.
impl<M: Typed + Watchable> Watched<M> {
    with_game! {
        where [M: StateMachine<G> + for<'a> StateMachine<Observed<'a, G, dyn Observer>>]
        recorded {
            fn start() -> () = lines::start;
            fn send(event: M::Event) -> Outcome = |_| M::line(&event);
            fn tick(dt: Duration) -> () = |_| lines::tick(dt);
            fn goto(state: M::State) -> () = |_| lines::goto(state);
            fn stop() -> () = lines::stop;
        }
        jumps {
            fn load(save: &Save) -> Migration = |_| true;
            fn reload() -> Option<Migration> = Option::is_some;
        }
    }

    /// Calls `set`, and records it.
    pub fn set(&mut self, input: M::Input) {
        self.record_plain(|_| M::line(&input), |inner| inner.set(input));
    }

    /// Calls `seed`, and records it.
    pub fn seed(&mut self, seed: u64) {
        self.record_plain(|_| lines::seed(seed), |inner| inner.seed(seed));
    }
}

/// A machine of a loaded chart.
impl Watched<Machine> {
    with_game! {
        where [G: Host]
        recorded {
            fn start() -> () = lines::start;
            fn send(event: EventId, values: &[Value<'_>]) -> Outcome = |it| lines::send_id(it.chart(), event, values);
            fn tick(dt: Duration) -> () = |_| lines::tick(dt);
            fn goto(state: StateId) -> () = |it| lines::goto_id(it.chart(), state);
            fn stop() -> () = lines::stop;
        }
        jumps {
            fn load(save: &Save) -> Migration = |_| true;
            fn reload() -> Option<Migration> = Option::is_some;
        }
    }

    /// Calls `set`, and records it.
    pub fn set<'a>(&mut self, input: InputId, value: impl Into<Value<'a>>) -> Result<(), Fault> {
        let value = value.into();
        self.record(None, |it| lines::set_id(it.chart(), input, value), |inner, _| inner.set(input, value))
    }

    /// Calls `seed`, and records it.
    pub fn seed(&mut self, seed: u64) {
        self.record_plain(|_| lines::seed(seed), |inner| inner.seed(seed));
    }
}

/// Any crowd.
impl<M: Member + Watchable> Watched<Crowd<M>> {
    /// Gives an agent a name to be found by. Otherwise it has the crowd's name and its index, as in `ghosts 12`.
    pub fn name(&mut self, agent: Agent, name: impl Into<String>) {
        self.tap.name(agent, name.into());
    }

    /// Calls `spawn`.
    pub fn spawn(&mut self) -> Agent {
        self.inner.spawn()
    }

    /// Calls `seed`, and records it.
    pub fn seed(&mut self, agent: Agent, seed: u64) -> Result<(), Fault> {
        self.record(Some(agent), |_| lines::seed(seed), |inner, _| inner.seed(agent, seed))
    }
}

/// A crowd of a chart from [`chart!`](crate::chart!), compiled or live.
impl<M: Typed + Watchable> Watched<Crowd<M>> {
    with_game! {
        where [G: CrowdGame, M: StateMachine<G> + for<'a> StateMachine<Observed<'a, G, dyn Observer>>]
        recorded {
            fn start(agent: Agent) for agent -> () = lines::start;
            fn send(agent: Agent, event: M::Event) for agent -> Outcome = |_| M::line(&event);
            fn broadcast(event: M::Event) -> () = |_| M::line(&event);
            fn tick(dt: Duration) -> () = |_| lines::tick(dt);
            fn goto(agent: Agent, state: M::State) for agent -> () = |_| lines::goto(state);
            fn stop(agent: Agent) for agent -> () = lines::stop;
            fn despawn(agent: Agent) for agent -> () = lines::stop;
        }
        jumps {
            fn reload() -> Option<Migration> = Option::is_some;
        }
    }

    /// Calls `set`, and records it.
    pub fn set(&mut self, agent: Agent, input: M::Input) -> Result<(), Fault> {
        self.record(Some(agent), |_| M::line(&input), |inner, _| inner.set(agent, input))
    }

    /// Calls `set_all`, and records it.
    pub fn set_all(&mut self, inputs: impl IntoIterator<Item = (Agent, M::Input)>) -> Result<(), Fault> {
        if !self.tap.is_following() {
            return self.inner.set_all(inputs);
        }
        inputs.into_iter().map(|(agent, input)| self.set(agent, input)).fold(Ok(()), Result::and)
    }
}

/// A crowd of a loaded chart.
impl Watched<Crowd<Machine>> {
    with_game! {
        where [G: Host + CrowdGame]
        recorded {
            fn start(agent: Agent) for agent -> () = lines::start;
            fn send(agent: Agent, event: EventId, values: &[Value<'_>]) for agent -> Outcome =
                |it| lines::send_id(it.chart(), event, values);
            fn broadcast(event: EventId, values: &[Value<'_>]) -> () = |it| lines::send_id(it.chart(), event, values);
            fn tick(dt: Duration) -> () = |_| lines::tick(dt);
            fn goto(agent: Agent, state: StateId) for agent -> () = |it| lines::goto_id(it.chart(), state);
            fn stop(agent: Agent) for agent -> () = lines::stop;
            fn despawn(agent: Agent) for agent -> () = lines::stop;
        }
        jumps {
            fn reload() -> Option<Migration> = Option::is_some;
        }
    }

    /// Calls `set`, and records it.
    pub fn set<'a>(&mut self, agent: Agent, input: InputId, value: impl Into<Value<'a>>) -> Result<(), Fault> {
        let value = value.into();
        self.record(Some(agent), |it| lines::set_id(it.chart(), input, value), |it, _| it.set(agent, input, value))
    }

    /// Calls `set_all`, and records it.
    pub fn set_all<'a, V: Into<Value<'a>> + Copy>(
        &mut self,
        inputs: impl IntoIterator<Item = (Agent, InputId, V)>,
    ) -> Result<(), Fault> {
        if !self.tap.is_following() {
            return self.inner.set_all(inputs);
        }
        inputs.into_iter().map(|(agent, input, value)| self.set(agent, input, value)).fold(Ok(()), Result::and)
    }
}
