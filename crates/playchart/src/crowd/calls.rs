//! The methods that change a crowd's agents. A watched crowd has the same ones, so each is written once, in a macro.
//!
//! They only put their arguments in one form for a few private methods: `run`, `run_all`, `write` and the like. A macro
//! takes the bounds that its methods need for the game `G`.

/// The methods that are the same for any chart.
macro_rules! crowd_calls {
    ($($bounds:tt)*) => {
        /// Runs an agent's exits and removes it. A poisoned agent runs none.
        ///
        /// # Errors
        /// [`Fault::UnknownAgent`] for a stale handle, as with every call that takes one.
        pub fn despawn<G: CrowdGame + ?Sized>(&mut self, agent: Agent, game: &mut G) -> Result<(), Fault>
        where
            $($bounds)*
        {
            self.remove(agent, game)
        }

        /// Enters the chart afresh for one agent, unless it is running.
        ///
        /// # Errors
        /// The agent's fault.
        pub fn start<G: CrowdGame + ?Sized>(&mut self, agent: Agent, game: &mut G) -> Result<(), Fault>
        where
            $($bounds)*
        {
            self.run(agent, playchart_core::interface::Start, game)
        }

        /// Exits every state of one agent, which stays in the crowd.
        ///
        /// # Errors
        /// The agent's fault.
        pub fn stop<G: CrowdGame + ?Sized>(&mut self, agent: Agent, game: &mut G) -> Result<(), Fault>
        where
            $($bounds)*
        {
            self.run(agent, playchart_core::interface::Stop, game)
        }

        /// Moves game time on for every agent, by ascending index.
        ///
        /// # Errors
        /// The first agent's fault, after all the others have had their tick. `faults` has them all.
        pub fn tick<G: CrowdGame + ?Sized>(&mut self, dt: core::time::Duration, game: &mut G) -> Result<(), Fault>
        where
            $($bounds)*
        {
            self.tick_all(playchart_core::Word::to_word(dt), game)
        }
    };
}

/// The methods that take a compiled chart's types.
macro_rules! typed_crowd_calls {
    ($($bounds:tt)*) => {
        /// Writes one agent's input. If that changes it, the agent wakes.
        ///
        /// # Errors
        /// For a stale handle.
        #[inline]
        pub fn set(&mut self, agent: Agent, input: M::Input) -> Result<(), Fault> {
            self.write(agent, input)
        }

        /// Does [`Self::set`] for each pair, in order. That is faster for many agents that lie far apart, since it
        /// fetches them from memory ahead of time.
        ///
        /// # Errors
        /// If some handle was stale. The others are set all the same.
        #[inline]
        pub fn set_all(&mut self, inputs: impl IntoIterator<Item = (Agent, M::Input)>) -> Result<(), Fault> {
            self.write_all(inputs, |input| input)
        }

        /// Writes an input of every agent, as in `set_each(&distances, Input::Distance)`. It is the fastest way to set
        /// something that changes in every frame.
        ///
        /// An agent gets the value at its [`Agent::index`]. One past the end of `values` keeps its input.
        #[inline]
        pub fn set_each<T: Copy>(&mut self, values: &[T], input: impl Fn(T) -> M::Input) {
            // The value of a typed input always fits.
            _ = self.write_each(values, input);
        }

        /// Offers an event to one agent, which settles.
        ///
        /// # Errors
        /// The agent's fault.
        #[inline]
        pub fn send<G: CrowdGame + ?Sized>(
            &mut self,
            agent: Agent,
            event: M::Event,
            game: &mut G,
        ) -> Result<$crate::Outcome, Fault>
        where
            $($bounds)*
        {
            self.run(agent, playchart_core::interface::SendEvent::new(event), game)
        }

        /// Sends an event to every agent, by ascending index.
        ///
        /// # Errors
        /// As for [`Self::tick`].
        pub fn broadcast<G: CrowdGame + ?Sized>(&mut self, event: M::Event, game: &mut G) -> Result<(), Fault>
        where
            $($bounds)*
        {
            self.run_all(playchart_core::interface::SendEvent::new(event), game)
        }

        /// Ends one of an agent's tasks, as a single machine's `finish` does.
        ///
        /// # Errors
        /// The agent's fault.
        pub fn finish<R: $crate::TaskResult, G: CrowdGame + ?Sized>(
            &mut self,
            agent: Agent,
            ticket: $crate::Ticket<R>,
            result: R,
            game: &mut G,
        ) -> Result<$crate::Outcome, Fault>
        where
            $($bounds)*
        {
            self.run(agent, playchart_core::interface::Finish(ticket.cast(), result.into_value()), game)
        }

        /// Moves one agent to a state whatever is locked.
        ///
        /// # Errors
        /// The agent's fault.
        pub fn goto<G: CrowdGame + ?Sized>(&mut self, agent: Agent, state: M::State, game: &mut G) -> Result<(), Fault>
        where
            $($bounds)*
        {
            let state = playchart_core::interface::AnyState::state_id(state);
            self.run(agent, playchart_core::interface::Goto(state), game)
        }

        /// Takes up an edit to the chart's files for every agent, as a single machine's `reload` does.
        ///
        /// # Errors
        /// The same.
        pub fn reload<G: CrowdGame + ?Sized>(&mut self, game: &mut G) -> Result<Option<Migration>, Error>
        where
            $($bounds)*
        {
            self.take_edit(game)
        }
    };
}

/// The methods that take a loaded chart's ids.
#[cfg(feature = "load")]
macro_rules! loaded_crowd_calls {
    () => {
        /// Writes one agent's input. If that changes it, the agent wakes.
        ///
        /// # Errors
        /// For a stale handle, or [`Fault::WrongValues`] if the value has another type.
        #[inline]
        pub fn set<'a>(&mut self, agent: Agent, input: InputId, value: impl Into<Value<'a>>) -> Result<(), Fault> {
            self.write(agent, (input, value.into()))
        }

        /// Does [`Self::set`] for each triple, in order. That is faster for many agents that lie far apart, since it
        /// fetches them from memory ahead of time.
        ///
        /// # Errors
        /// The first that `set` would give. The others are set all the same.
        #[inline]
        pub fn set_all<'a, V: Into<Value<'a>> + Copy>(
            &mut self,
            inputs: impl IntoIterator<Item = (Agent, InputId, V)>,
        ) -> Result<(), Fault> {
            let inputs = inputs.into_iter().map(|(agent, input, value)| (agent, (input, value)));
            self.write_all(inputs, |(input, value)| (input, value.into()))
        }

        /// Writes an input of every agent. It is the fastest way to set something that changes in every frame.
        ///
        /// An agent gets the value at its [`Agent::index`]. One past the end of `values` keeps its input.
        ///
        /// # Errors
        /// [`Fault::WrongValues`] at the first value that has another type.
        #[inline]
        pub fn set_each<'a, V: Into<Value<'a>> + Copy>(&mut self, input: InputId, values: &[V]) -> Result<(), Fault> {
            self.write_each(values, |value| (input, value.into()))
        }

        /// Offers an event to one agent, which settles.
        ///
        /// # Errors
        /// The agent's fault, or [`Fault::WrongValues`] if the values do not fit the event.
        pub fn send<H: Host + CrowdGame + ?Sized>(
            &mut self,
            agent: Agent,
            event: $crate::EventId,
            values: &[Value<'_>],
            host: &mut H,
        ) -> Result<$crate::Outcome, Fault> {
            self.run(agent, playchart_core::interface::SendEvent::new((event, values)), host)
        }

        /// Sends an event to every agent, by ascending index.
        ///
        /// # Errors
        /// As for [`Self::tick`], or [`Fault::WrongValues`] if the values do not fit the event.
        pub fn broadcast<H: Host + CrowdGame + ?Sized>(
            &mut self,
            event: $crate::EventId,
            values: &[Value<'_>],
            host: &mut H,
        ) -> Result<(), Fault> {
            self.run_all(playchart_core::interface::SendEvent::new((event, values)), host)
        }

        /// Ends one of an agent's tasks, as [`Machine::finish`] does.
        ///
        /// # Errors
        /// The agent's fault, or [`Fault::WrongValues`] if the result does not fit the task.
        pub fn finish<H: Host + CrowdGame + ?Sized>(
            &mut self,
            agent: Agent,
            ticket: $crate::Ticket,
            result: Option<Value<'static>>,
            host: &mut H,
        ) -> Result<$crate::Outcome, Fault> {
            self.run(agent, playchart_core::interface::Finish(ticket, result), host)
        }

        /// Moves one agent to a state whatever is locked.
        ///
        /// # Errors
        /// The agent's fault, or [`Fault::UnknownState`].
        pub fn goto<H: Host + CrowdGame + ?Sized>(
            &mut self,
            agent: Agent,
            state: $crate::StateId,
            host: &mut H,
        ) -> Result<(), Fault> {
            self.run(agent, playchart_core::interface::Goto(state), host)
        }

        /// Carries out any call that runs one agent, for the C library.
        #[doc(hidden)]
        pub fn __run<H: Host + CrowdGame + ?Sized, O: playchart_core::interface::Operation>(
            &mut self,
            agent: Agent,
            operation: O,
            host: &mut H,
        ) -> Result<O::Output, Fault> {
            self.run(agent, operation, host)
        }

        /// Takes up an edit to the chart's files for every agent, as [`Machine::reload`] does for one.
        ///
        /// # Errors
        /// The same.
        pub fn reload<H: Host + CrowdGame + ?Sized>(&mut self, host: &mut H) -> Result<Option<Migration>, Error> {
            self.take_edit(host)
        }
    };
}

#[cfg(feature = "load")]
pub(crate) use loaded_crowd_calls;
pub(crate) use {crowd_calls, typed_crowd_calls};
