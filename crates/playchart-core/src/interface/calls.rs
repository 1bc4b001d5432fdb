//! The methods of a single machine.
//!
//! A game calls them with no import, so each kind of machine has them as its own, and the public traits have them too.

/// Writes one group of methods, inside an `impl` or a trait.
///
/// The groups that take a game `G` get its declaration and its bounds. Both are empty in a trait that has it already.
#[doc(hidden)]
#[macro_export]
macro_rules! __calls {
    // All the methods of a machine with these types.
    (typed: $event:ty, $input:ty, $state:ty, $vars:ty, $inputs:ty, $tags:ty; where $($bounds:tt)*) => {
        $crate::__calls!(plain: pub,);
        $crate::__calls!(typed_plain: pub, $input, $state, $vars, $inputs, $tags);
        $crate::__calls!(running: pub, [G], [G: ?Sized, $($bounds)*]);
        $crate::__calls!(typed_running: pub, [G], [G: ?Sized, $($bounds)*], $event, $state);
    };

    (plain: $vis:vis,) => {
        /// Seeds the random generator.
        #[inline]
        $vis fn seed(&mut self, seed: u64) {
            $crate::interface::Instance::write_seed(self, seed);
        }

        /// Where the machine is in its life.
        #[inline]
        #[must_use]
        $vis fn status(&self) -> $crate::Status {
            $crate::interface::status(self)
        }

        /// Adds the details, such as the states of a cycle, to the fault that this machine last gave.
        #[inline]
        #[must_use]
        $vis fn explain(&self, fault: $crate::Fault) -> $crate::Error {
            $crate::interface::explain(self, fault)
        }

        /// All that decides what the machine does next.
        ///
        /// # Errors
        /// If it is poisoned.
        #[inline]
        $vis fn save(&self) -> ::core::result::Result<$crate::Save, $crate::Error> {
            let (chart, data, work) = $crate::interface::Instance::parts(self);
            $crate::save::save(chart, data, work)
        }

        /// A hash of exactly what a save holds. It allocates nothing, and is the same on every platform and back end.
        #[inline]
        #[must_use]
        $vis fn checksum(&self) -> u64 {
            let (chart, data, work) = $crate::interface::Instance::parts(self);
            $crate::save::checksum(chart, data, work)
        }

        /// The checksum that it would have after `map_ids`, for peers that give the same things different ids.
        #[must_use]
        $vis fn checksum_with(&self, mut map: impl ::core::ops::FnMut(u64) -> u64) -> u64 {
            let (chart, data, work) = $crate::interface::Instance::parts(self);
            $crate::save::checksum_with(chart, data, work, &mut map)
        }

        /// Replaces each `id` that it holds by what `map` gives. Zero stays, and nothing runs.
        $vis fn map_ids(&mut self, mut map: impl ::core::ops::FnMut(u64) -> u64) {
            $crate::interface::Instance::write_ids(self, &mut map);
        }
    };

    (typed_plain: $vis:vis, $input:ty, $state:ty, $vars:ty, $inputs:ty, $tags:ty) => {
        /// Writes an input. If that changes it, the next running call settles first.
        #[inline]
        $vis fn set(&mut self, input: $input) {
            // The value of a typed input always fits.
            _ = $crate::interface::Instance::write_input(self, input);
        }

        /// Whether a state is active.
        #[inline]
        #[must_use]
        $vis fn is(&self, state: $state) -> bool {
            $crate::interface::Instance::source(self).is(state)
        }

        /// The active states, in written order.
        $vis fn active(&self) -> impl ::core::iter::Iterator<Item = $state> {
            <Self as $crate::Typed>::STATES.iter().copied().filter(move |&state| self.is(state))
        }

        /// The chart's variables.
        #[inline]
        #[must_use]
        $vis fn vars(&self) -> $vars {
            $crate::interface::TypedView::of($crate::interface::Instance::source(self))
        }

        /// The inputs, as they were last set.
        #[inline]
        #[must_use]
        $vis fn inputs(&self) -> $inputs {
            $crate::interface::TypedView::of($crate::interface::Instance::source(self))
        }

        /// The tags, as the active states set them now.
        #[inline]
        #[must_use]
        $vis fn tags(&self) -> $tags {
            $crate::interface::tag_source(self).into()
        }
    };

    (running: $vis:vis, [$($game:tt)*], [$($bounds:tt)*]) => {
        /// Enters the chart afresh and settles, unless it is running. Inputs and the random generator are kept.
        ///
        /// # Errors
        /// A fault if the chart does not settle, the machine is poisoned, or a loaded chart's host does not fit it.
        $vis fn start<$($game)*>(&mut self, game: &mut G) -> ::core::result::Result<(), $crate::Fault>
        where
            $($bounds)*
        {
            $crate::interface::Run::<G>::run(self, $crate::interface::Start, game)
        }

        /// Moves game time on: fires the timers on the way, runs each `update`, and settles.
        ///
        /// # Errors
        /// As for `send`, or if the tick holds too many deadlines.
        #[inline]
        $vis fn tick<$($game)*>(
            &mut self,
            dt: ::core::time::Duration,
            game: &mut G,
        ) -> ::core::result::Result<(), $crate::Fault>
        where
            $($bounds)*
        {
            $crate::interface::Run::<G>::run(self, $crate::interface::Tick($crate::Word::to_word(dt)), game)
        }

        /// Exits every state. Dropping a machine runs no exits, so call this first.
        ///
        /// # Errors
        /// A fault if the machine is poisoned, or a loaded chart's host does not fit it.
        $vis fn stop<$($game)*>(&mut self, game: &mut G) -> ::core::result::Result<(), $crate::Fault>
        where
            $($bounds)*
        {
            $crate::interface::Run::<G>::run(self, $crate::interface::Stop, game)
        }

        /// Replaces the machine by a saved one, and says what an edit to the chart has changed since.
        ///
        /// No hook runs, except for the states that such an edit makes it enter. Its running tasks are cancelled, and
        /// those of the save start anew.
        ///
        /// # Errors
        /// If the save is of another chart or of a crowd, its states are illegal, or a loaded chart's host does not fit
        /// it. The machine is then as it was.
        $vis fn load<$($game)*>(
            &mut self,
            save: &$crate::Save,
            game: &mut G,
        ) -> ::core::result::Result<$crate::Migration, $crate::Error>
        where
            $($bounds)*
        {
            $crate::interface::Run::<G>::run_load(self, save, game)
        }

        /// Takes up an edit to the chart's files, if there is one, and says what it changed. Call it once a frame.
        ///
        /// A `Live` machine follows its files, and so does one whose chart is from `Chart::load`. The ids that the game
        /// holds stay good. A compiled machine gives `Ok(None)`, at no cost.
        ///
        /// # Errors
        /// Once for each edit that has a mistake, or that the game cannot follow. The old chart then runs on.
        #[inline]
        $vis fn reload<$($game)*>(
            &mut self,
            game: &mut G,
        ) -> ::core::result::Result<::core::option::Option<$crate::Migration>, $crate::Error>
        where
            $($bounds)*
        {
            $crate::interface::Run::<G>::run_reload(self, game)
        }
    };

    (typed_running: $vis:vis, [$($game:tt)*], [$($bounds:tt)*], $event:ty, $state:ty) => {
        /// Offers an event and settles.
        ///
        /// # Errors
        /// As for `start`, or if too many events are held.
        #[inline]
        $vis fn send<$($game)*>(
            &mut self,
            event: $event,
            game: &mut G,
        ) -> ::core::result::Result<$crate::Outcome, $crate::Fault>
        where
            $($bounds)*
        {
            $crate::interface::Run::<G>::run_send(self, event, game)
        }

        /// Ends the task that got this ticket, and settles. Pass `()` for a task with no result.
        ///
        /// It gives `Dropped` if that task has finished already, or was cancelled.
        ///
        /// # Errors
        /// As for `send`, or if the ticket was cast to the wrong type of result.
        $vis fn finish<R: $crate::TaskResult, $($game)*>(
            &mut self,
            ticket: $crate::Ticket<R>,
            result: R,
            game: &mut G,
        ) -> ::core::result::Result<$crate::Outcome, $crate::Fault>
        where
            $($bounds)*
        {
            $crate::interface::Run::<G>::run(self, $crate::interface::Finish(ticket.cast(), result.into_value()), game)
        }

        /// Whether a rule would take this event now, or an `also on` hear it. Use it to grey out a button.
        ///
        /// The event goes to a copy of the machine, which asks the game its queries and calls nothing else.
        ///
        /// # Errors
        /// If the machine is poisoned, or has to start or settle first and cannot.
        $vis fn can<$($game)*>(&self, event: $event, game: &mut G) -> ::core::result::Result<bool, $crate::Error>
        where
            $($bounds)*
        {
            $crate::interface::can(self, event, game)
        }

        /// Moves to a state whatever is locked, and settles.
        ///
        /// # Errors
        /// As for `send`, or if an edit has removed the state from a live chart.
        $vis fn goto<$($game)*>(&mut self, state: $state, game: &mut G) -> ::core::result::Result<(), $crate::Fault>
        where
            $($bounds)*
        {
            let state = $crate::interface::AnyState::state_id(state);
            $crate::interface::Run::<G>::run(self, $crate::interface::Goto(state), game)
        }
    };
}
