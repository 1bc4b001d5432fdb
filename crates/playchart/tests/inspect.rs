//! What a watched game sends. That the inspector replays it rightly is tested with the command.

#![cfg(feature = "inspect")]

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use playchart::inspect::wire::{self, Follow, Report, Request, Target, Update, Wire};
use playchart::inspect::{Inspector, Watchable};
use playchart::{
    Agent, Call, Chart, Crowd, CrowdGame, Host, Live, Machine, Observed, Observer, Signature, StateMachine, Ticket,
    Value,
};

playchart::chart! {
    chart Lamp {
        event Flip;
        input powered: bool;
        query glare() -> int;

        state Off { on Flip -> On; }
        state On { when glare() < 0 -> Off; }
    }
}

use lamp::{Event, Input, State};

const DT: Duration = Duration::from_millis(10);

/// Its answer is the index that it acts for.
struct Room(usize);

impl lamp::Game for Room {
    fn glare(&mut self) -> i32 {
        self.0 as i32
    }
}

impl CrowdGame for Room {
    fn act_for(&mut self, agent: Agent, _: usize) {
        self.0 = agent.index();
    }
}

fn connect(inspector: &Inspector) -> TcpStream {
    TcpStream::connect(("127.0.0.1", inspector.port().unwrap())).unwrap()
}

/// An inspector that follows an agent of what is watched as `it`.
struct Follower(Wire, Vec<u8>);

impl Follower {
    fn of(inspector: &Inspector, index: u32) -> Self {
        let mut follower = Self::silent(inspector, index);
        follower.heard();
        follower
    }

    /// It has not asked for anything yet.
    fn silent(inspector: &Inspector, index: u32) -> Self {
        let target = Target { post: 0, post_name: "it".into(), index, generation: 1 };
        let request = Request { follow: Some(Follow { ticket: 1, target }), ..Request::default() };
        Self(Wire::new(connect(inspector), wire::MOST_REPORT_BYTES).unwrap(), wire::encode(&request))
    }

    /// All that has been reported since it last asked, and `gone` if the agent is.
    fn heard(&mut self) -> String {
        self.0.send(&self.1).unwrap();
        let mut lines = Vec::new();
        loop {
            for report in self.0.receive().unwrap() {
                lines.push(match report {
                    Report::Census(_, is_present) => return lines.join("; ") + if is_present { "" } else { "; gone" },
                    Report::Followed(_, Update::Chart(_)) => "chart".into(),
                    Report::Followed(_, Update::Snapshot(_)) => "jump".into(),
                    Report::Followed(_, Update::Call(line, asked, _)) => match asked.last() {
                        Some((question, _, answer)) => format!("{line} with {question} = {answer}"),
                        None => line,
                    },
                });
            }
        }
    }
}

fn play<M: StateMachine<Room, Event = Event, Input = Input, State = State>>(machine: &mut M) {
    let room = &mut Room(3);
    assert!(machine.reload(room).unwrap().is_none());
    machine.seed(5);
    machine.set(Input::Powered(true));
    machine.goto(State::Off, room).unwrap();
    machine.tick(DT, room).unwrap();
    machine.send(Event::Flip, room).unwrap();
    assert!(machine.is(State::On));
    machine.stop(room).unwrap();
}

#[test]
fn generic_code_is_recorded_and_an_idle_reload_is_not() {
    fn check<M>(machine: M)
    where
        M: Watchable + StateMachine<Room, Event = Event, Input = Input, State = State>,
        M: for<'a> StateMachine<Observed<'a, Room, dyn Observer>>,
    {
        let inspector = Inspector::listen_on(0).unwrap();
        let mut machine = inspector.watch("it", machine);
        let mut follower = Follower::of(&inspector, 0);
        machine.start(&mut Room(0)).unwrap();
        assert_eq!(follower.heard(), "chart; jump; start");
        let save = machine.save().unwrap();
        play(&mut machine);
        assert_eq!(follower.heard(), "seed 5; set powered true; goto Off; tick 10ms; send Flip with glare() = 3; stop");
        machine.load(&save, &mut Room(0)).unwrap();
        assert_eq!(follower.heard(), "jump");
    }
    check(lamp::Machine::new());
    check(Live::<lamp::Machine>::new());
}

/// It gives one value for everything.
struct Stubborn(Value<'static>, Option<Ticket>);

impl Host for Stubborn {
    fn lookup(&self, _: &Signature) -> Option<u32> {
        Some(0)
    }

    fn act(&mut self, _: Call<'_>) {}

    fn ask(&mut self, _: Call<'_>) -> Value<'static> {
        self.0
    }

    fn lookup_task(&self, _: &Signature) -> Option<u32> {
        Some(0)
    }

    fn start(&mut self, _: Call<'_>, ticket: Ticket) {
        self.1 = Some(ticket);
    }
}

#[test]
fn answers_and_results_are_recorded_in_the_types_of_the_edited_chart() {
    let chart = |variants: &str, ty: &str| {
        let states = "state A { var seen: T; enter { seen = look(); } run dig(); on dig(_) -> B; } state B;";
        let items = format!("query look() -> T; task dig() -> T; {states}").replace('T', ty);
        Chart::parse(&format!("chart Mine {{ enum Ore {{ {variants} }} {items} }}")).unwrap()
    };
    let old_iron = Value::Enum(chart("Iron, Gold", "Ore").variant("Ore.Iron").unwrap());
    for (ty, value, word, shown) in [("Ore", old_iron, 1, "Ore.Iron"), ("float", Value::Int(2), 2f32.to_bits(), "2.0")]
    {
        let (inspector, host) = (Inspector::listen_on(0).unwrap(), &mut Stubborn(value, None));
        let mut machine = inspector.watch("it", Machine::new(&chart("Gold, Iron", ty)));
        let mut follower = Follower::of(&inspector, 0);
        machine.start(host).unwrap();
        machine.finish(host.1.unwrap(), Some(value), host).unwrap();
        assert_eq!(follower.heard(), format!("chart; jump; start with look() = {word}; finish dig {shown}"));
    }
}

#[test]
fn a_busy_machine_is_not_copied_until_an_inspector_attaches() {
    let (inspector, room) = (Inspector::listen_on(0).unwrap(), &mut Room(0));
    let mut machine = inspector.watch("it", lamp::Machine::new());
    (0..100).for_each(|_| machine.tick(DT, room).unwrap());
    machine.send(Event::Flip, room).unwrap();

    // With no copy there is nothing to tell of it, until its next call.
    let mut follower = Follower::silent(&inspector, 0);
    assert_eq!(follower.heard(), "");
    machine.tick(DT, room).unwrap();
    assert_eq!(follower.heard(), "chart; jump; tick 10ms with glare() = 0");
}

#[test]
fn a_clone_is_the_same_agent_and_a_rollback_is_a_jump() {
    let (inspector, room) = (Inspector::listen_on(0).unwrap(), &mut Room(0));
    let mut machine = inspector.watch("it", lamp::Machine::new());
    let mut follower = Follower::of(&inspector, 0);
    machine.start(room).unwrap();
    let kept = machine.clone();
    machine = kept.clone();
    machine.tick(DT, room).unwrap();
    assert_eq!(follower.heard(), "chart; jump; start; tick 10ms");
    machine.clone_from(&kept);
    machine.tick(DT, room).unwrap();
    machine.tick(DT, room).unwrap();
    assert_eq!(follower.heard(), "jump; tick 10ms; tick 10ms");
}

#[test]
fn a_change_through_deref_is_a_jump_only_if_it_changes_something() {
    let (inspector, room) = (Inspector::listen_on(0).unwrap(), &mut Room(0));
    let mut machine = inspector.watch("it", lamp::Machine::new());
    let mut follower = Follower::of(&inspector, 0);
    for powered in [false, true] {
        (*machine).set(Input::Powered(powered));
        machine.start(room).unwrap();
    }
    assert_eq!(follower.heard(), "chart; jump; start; jump; start");
}

#[test]
fn a_crowd_records_each_call_to_the_followed_agent_and_no_other() {
    let (inspector, room) = (Inspector::listen_on(0).unwrap(), &mut Room(0));
    let mut crowd = inspector.watch("it", Crowd::<Live<lamp::Machine>>::new());
    let agents = [(); 3].map(|()| crowd.spawn());
    let mut follower = Follower::of(&inspector, 1);
    crowd.set_all(agents.map(|agent| (agent, Input::Powered(agent.index() == 1)))).unwrap();
    assert_eq!(follower.heard(), "chart; jump; set powered true");
    for agent in agents {
        assert!(crowd.reload(room).unwrap().is_none());
        crowd.seed(agent, 9).unwrap();
        crowd.start(agent, room).unwrap();
        crowd.goto(agent, State::On, room).unwrap();
        crowd.stop(agent, room).unwrap();
        crowd.despawn(agent, room).unwrap();
    }
    crowd.tick(DT, room).unwrap();
    assert_eq!(follower.heard(), "seed 9; start; goto On with glare() = 1; stop; stop; gone");
}

#[cfg(feature = "parallel")]
#[test]
fn a_parallel_tick_is_recorded_with_its_answers() {
    let inspector = Inspector::listen_on(0).unwrap();
    let mut crowd = inspector.watch("it", Crowd::<lamp::Machine>::new());
    (0..20_000).for_each(|_| _ = crowd.spawn());
    crowd.broadcast(Event::Flip, &mut Room(0)).unwrap();
    let mut follower = Follower::of(&inspector, 13_000);
    crowd.par_tick(DT, (), |()| Room(0)).unwrap();
    assert_eq!(follower.heard(), "chart; jump; tick 10ms with glare() = 13000");
}

#[test]
fn the_default_inspector_listens_nowhere() {
    let taken = Inspector::listen_on(0).unwrap();
    let inspector = Inspector::listen_on(taken.port().unwrap()).unwrap_or_default();
    assert_eq!(inspector.port(), None);
    play(&mut inspector.watch("it", lamp::Machine::new()));
}

#[test]
fn a_browser_is_told_nothing_and_keeps_no_inspector_waiting() {
    let inspector = Inspector::listen_on(0).unwrap();
    let _machine = inspector.watch("it", lamp::Machine::new());
    for method in ["GET", "POST", "playchart"] {
        let (mut stream, mut answer) = (connect(&inspector), Vec::new());
        stream.write_all(format!("{method} / HTTP/1.1\r\n\r\n").as_bytes()).unwrap();
        _ = stream.read_to_end(&mut answer);
        assert_eq!(answer, b"");
    }
    // A browser connects ahead of time, and then says nothing. To wait for each in turn would take minutes.
    let (_silent, began) = ([(); 40].map(|()| connect(&inspector)), Instant::now());
    Follower::of(&inspector, 0);
    assert!(began.elapsed() < 10 * wire::PATIENCE);
}
