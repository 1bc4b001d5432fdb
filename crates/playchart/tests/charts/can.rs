//! `can`, on every kind of machine.

use playchart::{Agent, Call, Chart, Crowd, CrowdGame, Fault, Host, Live, Machine, Signature, StateMachine, Value};
use playchart_core::interface::Generated;

playchart::chart! {
    chart Shop {
        event Buy(price: int), Chat, Leave, Knock, Sweep;
        input open: bool;
        input haunted: bool;
        var chats: int;
        action pay(price: int);
        query gold() -> int;

        state Shut {
            defer Knock, Chat;
            also on Chat { chats += 1; }
            when open -> Counter;
        }
        state Counter {
            on Buy(price) if gold() >= price { pay(price); raise Sweep; }
            on Knock -> Door;
            when haunted -> Shut;
        }
        state Door { on Leave -> Counter; }
    }
}
use shop::{Event, Input};

#[derive(Default)]
struct Purse {
    gold: i32,
    owner: Option<Agent>,
}

impl shop::Game for Purse {
    fn pay(&mut self, _: i32) {
        panic!("`can` did an action");
    }

    fn gold(&mut self) -> i32 {
        self.gold
    }
}

impl Host for Purse {
    fn lookup(&self, _: &Signature) -> Option<u32> {
        Some(0)
    }

    fn act(&mut self, _: Call<'_>) {
        panic!("`can` did an action");
    }

    fn ask(&mut self, _: Call<'_>) -> Value<'static> {
        self.gold.into()
    }
}

impl CrowdGame for Purse {
    fn act_for(&mut self, agent: Agent, _: usize) {
        self.owner = Some(agent);
    }
}

fn loaded() -> Chart {
    Chart::parse(shop::Machine::SOURCES[0].1).unwrap()
}

fn ask_alone<M: StateMachine<Purse, Event = Event, Input = Input>>(mut machine: M) {
    let purse = &mut Purse { gold: 5, owner: None };
    let mut ask = |machine: &M| {
        let (before, events) =
            (machine.checksum(), [Event::Buy(5), Event::Buy(6), Event::Chat, Event::Knock, Event::Leave]);
        let answers = events.map(|event| machine.can(event, purse).unwrap());
        assert_eq!(machine.checksum(), before);
        answers
    };
    assert_eq!(ask(&machine), [false, false, true, false, false], "the copy starts, and an `also on` counts");
    machine.set(Input::Open(true));
    assert_eq!(ask(&machine), [true, false, false, true, false]);

    machine.set(Input::Open(false));
    machine.send(Event::Knock, &mut Purse::default()).unwrap();
    machine.set(Input::Open(true));
    assert_eq!(ask(&machine), [false, false, false, false, true], "the copy settles, with the held event");
    assert_eq!(allocation_counter::measure(|| _ = ask(&machine)).count_total, 0);

    machine.stop(&mut Purse::default()).unwrap();
    assert_eq!(ask(&machine), [false; 5]);
}

#[test]
fn a_typed_machine_answers_and_stays_as_it_was() {
    ask_alone(shop::Machine::new());
    ask_alone(Live::<shop::Machine>::new());
    #[cfg(feature = "inspect")]
    ask_alone(playchart::inspect::Inspector::default().watch("shop", shop::Machine::new()));
}

#[test]
fn a_loaded_machine_answers_before_it_is_bound() {
    let (chart, purse) = (loaded(), &mut Purse { gold: 5, owner: None });
    let (mut machine, buy) = (Machine::new(&chart), chart.event("Buy").unwrap());
    machine.set(chart.input("open").unwrap(), true).unwrap();
    assert_eq!([5, 6].map(|price| machine.can(buy, &[price.into()], purse)), [Ok(true), Ok(false)]);
    assert!(machine.can(buy, &[], purse).unwrap_err().to_string().contains("the event is `Buy(int)`"));
    assert_eq!(machine.can(buy, &[5.into()], &mut ()).unwrap_err().fault(), Some(Fault::Unbound));
}

#[test]
fn a_fault_of_the_copy_comes_with_its_details() {
    let mut machine = shop::Machine::new();
    [Input::Open(true), Input::Haunted(true)].into_iter().for_each(|input| machine.set(input));
    let error = machine.can(Event::Chat, &mut Purse::default()).unwrap_err();
    assert!(error.fault() == Some(Fault::Unsettled) && error.to_string().contains("Shut, Counter"), "{error}");
}

#[test]
fn each_agent_of_a_crowd_has_its_own_answer() {
    fn ask_typed<M: StateMachine<Purse, Event = Event, Input = Input> + Default>() {
        let (mut crowd, purse) = (Crowd::<M>::new(), &mut Purse::default());
        let agents = [crowd.spawn(), crowd.spawn()];
        crowd.send(agents[1], Event::Knock, purse).unwrap();
        crowd.set_all(agents.map(|agent| (agent, Input::Open(true)))).unwrap();
        let mut ask = |agent| (crowd.can(agent, Event::Leave, purse), purse.owner);
        assert_eq!(agents.map(&mut ask), [(Ok(false), Some(agents[0])), (Ok(true), Some(agents[1]))]);
        assert_eq!(allocation_counter::measure(|| _ = agents.map(ask)).count_total, 0);
        crowd.despawn(agents[1], purse).unwrap();
        assert_eq!(crowd.can(agents[1], Event::Leave, purse), Err(Fault::UnknownAgent.into()));
    }
    ask_typed::<shop::Machine>();
    ask_typed::<Live<shop::Machine>>();

    let (chart, purse) = (loaded(), &mut Purse::default());
    let mut crowd = Crowd::of(&chart, purse).unwrap();
    let agents = [crowd.spawn(), crowd.spawn()];
    crowd.set(agents[1], chart.input("open").unwrap(), true).unwrap();
    assert_eq!(agents.map(|agent| crowd.can(agent, chart.event("Knock").unwrap(), &[], purse)), [Ok(false), Ok(true)]);
}

#[test]
fn asking_machines_of_two_charts_in_turn_allocates_nothing() {
    let machines = ["event Go buffer 1s; state Idle;", "event Go; on Go { }"].map(|body| {
        let chart = playchart::Chart::parse(&format!("chart Both {{ {body} }}")).unwrap();
        let (go, mut machine) = (chart.event("Go").unwrap(), playchart::Machine::new(&chart));
        machine.send(go, &[], &mut ()).unwrap();
        (machine, go)
    });
    let ask = || assert_eq!(machines.each_ref().map(|(it, go)| it.can(*go, &[], &mut ()).unwrap()), [false, true]);
    ask();
    assert_eq!(allocation_counter::measure(ask).count_total, 0);
}
