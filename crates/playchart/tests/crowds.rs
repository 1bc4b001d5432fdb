//! Crowds: handles, sleep, faults, memory and threads.

use std::time::Duration;

use playchart::{Agent, Crowd, CrowdGame, Fault, Status};

playchart::chart! {
    chart Bee {
        event Smoke, Jam;
        input hungry: bool;
        var luck: int = random(0, 1000000);
        action mark(n: int);
        query nap() -> duration;
        exit { mark(9); }
        on Smoke -> Nap;
        on Jam if luck % 2 == 0 -> Stuck;

        state Rest { when hungry -> Fly; }
        state Fly { update { mark(random(1, 5)); } when !hungry -> Rest; }
        state Nap { after nap() -> Rest { mark(7); } }
        state Stuck { when true -> Stuck; }
    }
}
use bee::{Event, Input, State};

const FRAME: Duration = Duration::from_millis(16);

struct Hive<'a> {
    marks: &'a mut [u32],
    nap: Duration,
    current: usize,
    visits: usize,
}

fn hive(marks: &mut [u32]) -> Hive<'_> {
    Hive { marks, nap: Duration::from_millis(100), current: 0, visits: 0 }
}

impl CrowdGame for Hive<'_> {
    fn act_for(&mut self, _: Agent, index: usize) {
        (self.current, self.visits) = (index, self.visits + 1);
    }
}

impl bee::Game for Hive<'_> {
    fn mark(&mut self, n: i32) {
        self.marks[self.current] = self.marks[self.current].wrapping_mul(10).wrapping_add_signed(n);
    }

    fn nap(&mut self) -> Duration {
        self.nap
    }
}

fn swarm(count: usize) -> (Crowd<bee::Machine>, Vec<Agent>, Vec<u32>) {
    let mut crowd = Crowd::new();
    crowd.seed_spawns(0);
    let agents = (0..count).map(|_| crowd.spawn()).collect();
    (crowd, agents, vec![0; count])
}

#[test]
fn despawning_runs_the_exits_and_makes_the_handle_stale() {
    let (mut crowd, agents, mut marks) = swarm(3);
    let hive = &mut hive(&mut marks);
    crowd.tick(FRAME, hive).unwrap();
    crowd.despawn(agents[1], hive).unwrap();
    assert_eq!((&*hive.marks, crowd.agents().collect::<Vec<_>>()), (&[0, 9, 0][..], vec![agents[0], agents[2]]));

    let heir = crowd.spawn();
    assert_eq!((heir.index(), crowd.status(heir), crowd.len()), (1, Some(Status::Unstarted), 3));
    let stale = [
        crowd.set(agents[1], Input::Hungry(true)),
        crowd.despawn(agents[1], hive),
        crowd.goto(agents[1], State::Fly, hive),
    ];
    assert_eq!(stale, [Err(Fault::UnknownAgent); 3]);
    assert!(crowd.vars(agents[1]).is_none() && crowd.contains(Agent::from_bits(heir.to_bits())));
    assert!([0, 5, u64::MAX, heir.to_bits() - (1 << 32)].iter().all(|&bits| !crowd.contains(Agent::from_bits(bits))));
}

#[test]
fn a_tick_visits_only_the_agents_with_something_to_do() {
    let (mut crowd, agents, mut marks) = swarm(10_000);
    let hive = &mut hive(&mut marks);
    let visits = |crowd: &mut Crowd<bee::Machine>, hive: &mut Hive<'_>| {
        hive.visits = 0;
        crowd.tick(Duration::from_millis(40), hive).unwrap();
        hive.visits
    };
    assert_eq!([visits(&mut crowd, hive), visits(&mut crowd, hive)], [10_000, 0]);
    crowd.set(agents[5], Input::Hungry(false)).unwrap();
    crowd.set(agents[9_000], Input::Hungry(true)).unwrap();
    crowd.send(agents[4_096], Event::Smoke, hive).unwrap();
    assert_eq!([(); 4].map(|()| visits(&mut crowd, hive)), [1, 1, 2, 1]);
    assert_eq!(
        (crowd.agents_in(State::Fly).collect::<Vec<_>>(), crowd.count(State::Rest)),
        (vec![agents[9_000]], 9_999)
    );
}

#[test]
fn a_timer_of_any_length_fires_in_the_very_tick_that_reaches_it() {
    let (mut crowd, agents, mut marks) = swarm(1);
    let hive = &mut hive(&mut marks);
    let cases = [
        (1, 1),
        (999_999, 1_000),
        (3_000_000, 700_000),
        (40_000_000_000, 16_666_667),
        (3_600_000_000_001, 250_000_000),
    ];
    for (nap, tick) in cases.into_iter().chain(cases).chain([(90 << 40, 1 << 40)]) {
        hive.nap = Duration::from_nanos(nap);
        crowd.send(agents[0], Event::Smoke, hive).unwrap();
        let mut ticks = 0;
        while crowd.is(agents[0], State::Nap) && ticks <= nap / tick {
            crowd.tick(Duration::from_nanos(tick), hive).unwrap();
            ticks += 1;
        }
        assert_eq!((ticks, crowd.is(agents[0], State::Rest)), (nap.div_ceil(tick), true));
        // The crowd then idles for longer than an alarm can count.
        crowd.tick(Duration::from_secs(100), hive).unwrap();
    }
}

#[test]
fn each_agent_has_its_own_random_stream() {
    let luck = |seed| {
        let mut crowd = Crowd::<bee::Machine>::new();
        crowd.seed_spawns(seed);
        let agents = [(); 3].map(|()| crowd.spawn());
        crowd.tick(FRAME, &mut hive(&mut [0; 3])).unwrap();
        agents.map(|agent| crowd.vars(agent).unwrap().luck())
    };
    let [a, b, c] = luck(1);
    assert!(a != b && b != c && luck(1) == [a, b, c] && luck(2) != [a, b, c]);
}

#[test]
fn a_fault_names_its_agent_and_the_others_go_on() {
    let (mut crowd, agents, mut marks) = swarm(20);
    let hive = &mut hive(&mut marks);
    assert_eq!(crowd.broadcast(Event::Jam, hive), Err(Fault::Unsettled));
    let (stuck, free): (Vec<_>, Vec<_>) = agents.iter().copied().partition(|&agent| crowd.is(agent, State::Stuck));
    assert!(stuck.len() > 1 && free.len() > 1);
    free.iter().for_each(|&agent| crowd.set(agent, Input::Hungry(true)).unwrap());
    assert_eq!(crowd.tick(FRAME, hive), Err(Fault::Unsettled));
    assert_eq!(crowd.faults().iter().map(|fault| fault.0).collect::<Vec<_>>(), stuck);
    assert!(crowd.faults()[0].1.to_string().contains("through Stuck"));
    assert_eq!(crowd.count(State::Fly), free.len());
}

#[test]
fn a_million_ticks_of_coming_and_going_allocate_nothing() {
    let (mut crowd, mut agents, mut marks) = swarm(70);
    let hive = &mut hive(&mut marks);
    let mut play = |ticks: usize| {
        for tick in 0..ticks {
            // A long timer, which the despawn cancels; and a short one, which fires.
            hive.nap = Duration::from_millis(if tick % 5 == 0 { 30 } else { 3_600_000 });
            crowd.despawn(agents[tick % 70], hive).unwrap();
            agents[tick % 70] = crowd.spawn();
            crowd.send(agents[tick % 70], Event::Smoke, hive).unwrap();
            crowd.tick(FRAME, hive).unwrap();
        }
    };
    play(100);
    assert_eq!(allocation_counter::measure(|| play(1_000_000)).count_total, 0);
}

#[cfg(feature = "parallel")]
#[test]
fn any_number_of_threads_gives_the_result_of_one() {
    let play = |threads: Option<usize>| {
        let (mut crowd, agents, mut marks) = swarm(14_000);
        let pool = threads.map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
        let mut faults = Vec::new();
        for frame in 0..12 {
            // One page has runs of busy agents, the others scattered ones.
            for &agent in agents.iter().skip(frame).step_by(7).chain(&agents[4_200..4_600]) {
                crowd.set(agent, Input::Hungry(frame % 4 != 3 || agent.index() % 3 == 0)).unwrap();
            }
            for &agent in agents.iter().skip(frame * 3).step_by(if frame == 9 { 2_000 } else { 101 }) {
                _ = crowd.send(agent, if frame == 9 { Event::Jam } else { Event::Smoke }, &mut hive(&mut marks));
            }
            let result = match &pool {
                Some(pool) => pool.install(|| crowd.par_tick(FRAME * 3, &mut marks[..], hive)),
                None => crowd.tick(FRAME * 3, &mut hive(&mut marks)),
            };
            faults.push((result, crowd.faults().to_vec()));
        }
        (marks, faults, crowd.agents_in(State::Nap).collect::<Vec<_>>())
    };
    let expected = play(None);
    assert!(expected.0[13_999] != 0 && expected.1[11].1.len() > 1 && !expected.2.is_empty());
    for threads in [1, 2, 5] {
        assert!(play(Some(threads)) == expected, "with {threads} threads");
    }
}

#[test]
fn a_run_of_busy_agents_behaves_as_single_machines_do() {
    let (mut crowd, agents, mut marks) = swarm(200);
    let (mut machines, mut expected) = (vec![bee::Machine::new(); 200], vec![0; 200]);
    for (seed, (&agent, machine)) in (0..).zip(agents.iter().zip(&mut machines)) {
        crowd.seed(agent, seed).unwrap();
        machine.seed(seed);
    }
    for frame in 0..9 {
        for (index, machine) in machines.iter_mut().enumerate() {
            let input = Input::Hungry(frame % 3 != 2 || index % 5 != 0);
            crowd.set(agents[index], input).unwrap();
            machine.set(input);
            machine.tick(FRAME, &mut hive(&mut expected[index..])).unwrap();
        }
        crowd.tick(FRAME, &mut hive(&mut marks)).unwrap();
        assert_eq!((&marks, crowd.awake()), (&expected, crowd.count(State::Fly)));
    }
}

#[test]
fn set_all_does_what_set_does_for_each_and_goes_past_a_stale_handle() {
    for count in [0, 1, 5, 127, 128, 129, 500] {
        let (mut crowd, agents, mut marks) = swarm(40);
        crowd.tick(FRAME, &mut hive(&mut marks)).unwrap();
        crowd.despawn(agents[3], &mut hive(&mut marks)).unwrap();
        let mut one_by_one = crowd.clone();
        let inputs = (0..count).map(|at| (agents[at * 21 % 40], Input::Hungry(at % 3 != 0)));
        let each: Vec<_> = inputs.clone().map(|(agent, input)| one_by_one.set(agent, input)).collect();
        assert_eq!(crowd.set_all(inputs), each.into_iter().collect());
        assert_eq!((crowd.checksum(), crowd.awake()), (one_by_one.checksum(), one_by_one.awake()));
    }
}

#[test]
fn set_each_goes_by_index_and_leaves_out_empty_places_and_agents_past_the_end() {
    let (mut crowd, agents, mut marks) = swarm(5000);
    crowd.tick(FRAME, &mut hive(&mut marks)).unwrap();
    crowd.despawn(agents[3], &mut hive(&mut marks)).unwrap();
    let hungry: Vec<_> = (0..4500).map(|index| index % 3 == 0).collect();
    crowd.set_each(&hungry, Input::Hungry);
    assert_eq!(crowd.awake(), 1499);
    let newcomer = crowd.spawn();
    assert_eq!((newcomer.index(), crowd.inputs(newcomer).unwrap().hungry()), (3, false));
    crowd.tick(FRAME, &mut hive(&mut marks)).unwrap();
    assert!(crowd.agents_in(State::Fly).map(Agent::index).eq((0..4500).step_by(3).filter(|&index| index != 3)));

    crowd.set_each(&[false; 9000], Input::Hungry);
    crowd.tick(FRAME, &mut hive(&mut marks)).unwrap();
    assert_eq!((crowd.count(State::Rest), crowd.awake()), (5000, 0));
}

#[test]
fn a_tick_goes_by_ascending_index_through_runs_and_scattered_agents() {
    struct Visits(Vec<usize>);
    impl CrowdGame for Visits {
        fn act_for(&mut self, agent: Agent, index: usize) {
            assert_eq!(agent.index(), index);
            self.0.push(index);
        }
    }
    impl bee::Game for Visits {
        fn mark(&mut self, _: i32) {}

        fn nap(&mut self) -> Duration {
            FRAME
        }
    }
    let (mut crowd, agents, _) = swarm(20_000);
    crowd.tick(FRAME, &mut Visits(Vec::new())).unwrap();
    let is_hungry = |at: &usize| at.is_multiple_of(if *at < 9000 { 3 } else { 997 }) || (at + 200) % 4096 < 500;
    let hungry: Vec<_> = (0..agents.len()).filter(is_hungry).collect();
    crowd.set_all(hungry.iter().rev().map(|&at| (agents[at], Input::Hungry(true)))).unwrap();
    for _ in 0..2 {
        let mut visits = Visits(Vec::new());
        crowd.tick(FRAME, &mut visits).unwrap();
        assert_eq!(visits.0, hungry);
    }
}

#[test]
fn an_agent_displays_as_a_single_machine_does() {
    playchart::chart! {
        chart Moth {
            event Light;
            parallel Alive {
                state Wings { state Folded { on Light -> Spread; } state Spread; }
                state Eyes;
            }
        }
    }
    fn check<M: playchart::StateMachine<(), Event = moth::Event> + Default>() {
        let mut crowd = Crowd::<M>::new();
        let (idle, lit) = (crowd.spawn(), crowd.spawn());
        crowd.send(lit, moth::Event::Light, &mut ()).unwrap();
        assert_eq!(crowd.display(idle).unwrap().to_string(), M::default().to_string());
        assert_eq!(crowd.display(lit).unwrap().to_string(), "Alive > Wings > Spread, Alive > Eyes");
        crowd.despawn(lit, &mut ()).unwrap();
        assert!(crowd.display(lit).is_none());
    }
    check::<moth::Machine>();
    check::<playchart::Live<moth::Machine>>();
}
