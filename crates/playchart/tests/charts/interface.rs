//! What `chart!` generates.

use std::time::Duration;

use playchart::{Outcome, StateMachine, Status};

playchart::chart!(pub(crate) mod hero = "../../examples/charts/hero.chart");

playchart::chart! {
    /// A doc comment for the module.
    mod lamp = chart Light {
        /// One inside is just a comment.
        event Flip, Dim(by: float, over: duration, who: id);
        input powered: bool = true;
        input level: float = -0.5;
        var flips: int = 3;
        state Off { on Flip if powered && level <= 0 -> On { flips += 1; } }
        state On {
            var dimmer: id;
            on Dim(by, over, who) if by > 0.5 && over >= 2 frames { dimmer = who; }
            after 1.5s -> Gone;
        }
        final Gone;
    }
}

struct Quiet;

impl hero::Game for Quiet {
    fn leap(&mut self) {}
    fn slash(&mut self, _: i32) {}
    fn shoot(&mut self) {}
    fn freeze_pose(&mut self) {}
    fn thaw_pose(&mut self) {}
}

#[test]
fn send_says_what_became_of_the_event() {
    let mut machine = hero::Machine::new();
    let outcomes =
        [hero::Event::Dash, hero::Event::Jump, hero::Event::Jump].map(|event| machine.send(event, &mut Quiet));
    assert_eq!(outcomes, [Ok(Outcome::Dropped), Ok(Outcome::Handled), Ok(Outcome::Held)]);
}

#[test]
fn variables_and_inputs_are_read_through_views() {
    let mut machine = hero::Machine::new();
    assert_eq!((machine.vars().hp(), machine.vars().weapon_ammo()), (100, None));
    machine.send(hero::Event::Jump, &mut Quiet).unwrap();
    machine.send(hero::Event::Hit(30), &mut Quiet).unwrap();
    machine.set(hero::Input::Grounded(false));
    let vars = machine.vars();
    assert_eq!(
        (vars.hp(), vars.weapon_ammo(), vars.stunned_remaining()),
        (70, Some(2), Some(Duration::from_millis(300)))
    );
    assert_eq!(vars.airborne_dashed(), Some(false), "a suspended state keeps its variables");
    assert!(!machine.inputs().grounded());
    assert_eq!(format!("{machine:?}"), "Machine(Running, [Alive, Body, Stunned, Weapon, Ready])");
}

#[test]
fn an_inline_chart_with_no_actions_takes_the_unit() {
    let mut machine = lamp::Machine::new();
    machine.send(lamp::Event::Flip, &mut ()).unwrap();
    machine.send(lamp::Event::Dim(0.75, Duration::from_secs(1), 42), &mut ()).unwrap();
    assert_eq!((machine.vars().flips(), machine.vars().on_dimmer()), (4, Some(42)));
    machine.tick(Duration::from_millis(1500), &mut ()).unwrap();
    assert_eq!((machine.status(), machine.active().count()), (Status::Finished, 0));
}

#[test]
fn game_code_is_written_once_for_any_machine() {
    fn leaf_after<M: StateMachine<G> + Default, G: ?Sized>(event: M::Event, game: &mut G) -> String {
        let mut machine = M::default();
        machine.send(event, game).unwrap();
        machine.active().last().unwrap().to_string()
    }
    assert_eq!(leaf_after::<lamp::Machine, _>(lamp::Event::Flip, &mut ()), "On");
    assert_eq!(leaf_after::<hero::Machine, dyn hero::Game>(hero::Event::Fire, &mut Quiet), "Cooling");
}

#[test]
fn a_copy_carries_on_with_the_same_clock_and_held_events() {
    fn is_plain_data<T: Clone + Send + Sync + 'static>(_: &T) {}
    let mut machine = hero::Machine::new();
    machine.send(hero::Event::Attack, &mut Quiet).unwrap();
    machine.tick(Duration::from_millis(150), &mut Quiet).unwrap();
    machine.send(hero::Event::Attack, &mut Quiet).unwrap();
    let mut copy = machine.clone();
    is_plain_data(&copy);
    copy.tick(Duration::from_millis(49), &mut Quiet).unwrap();
    assert!(copy.is(hero::State::Slash1));
    copy.tick(Duration::from_millis(1), &mut Quiet).unwrap();
    assert!(copy.is(hero::State::Slash2) && machine.is(hero::State::Slash1));
}

#[test]
fn a_chart_pays_only_for_what_it_uses() {
    playchart::chart! { chart Toggle { event Flip; state Off { on Flip -> On; } state On { on Flip -> Off; } } }
    assert_eq!(size_of::<<toggle::Machine as playchart_core::interface::Instance>::Slots>(), 2);
    // A single machine also has a pointer, for the events that a save of an earlier chart may bring.
    assert_eq!(size_of::<toggle::Machine>(), size_of::<([u8; 2], usize)>());
}

#[test]
fn every_kind_of_machine_takes_ids_and_words() {
    use playchart::{Chart, EventId, Fault, InputId, Live, Machine, StateId};
    use playchart_core::interface::{Goto, Run};

    playchart::chart! {
        chart Scale {
            event Weigh(grams: int);
            input limit: int;
            state Light { on Weigh(grams) if grams > limit -> Heavy; }
            state Heavy;
        }
    }
    fn play(mut machine: impl Run<()>) {
        machine.write_input((InputId(0), 5_u64)).unwrap();
        let mut weigh = |words: &[u64]| machine.run_send((EventId(0), words), &mut ());
        assert_eq!(
            [weigh(&[]), weigh(&[5]), weigh(&[6])],
            [Err(Fault::WrongValues), Ok(Outcome::Dropped), Ok(Outcome::Handled)]
        );
        assert!(machine.source().is(StateId(2)) && !machine.source().is(StateId(1)));
        assert_eq!(machine.run(Goto(StateId(3)), &mut ()), Err(Fault::UnknownState));
    }
    play(scale::Machine::new());
    play(Live::<scale::Machine>::new());
    let text = <scale::Machine as playchart_core::interface::Generated>::SOURCES[0].1;
    play(Machine::new(&Chart::parse(text).unwrap()));
}
