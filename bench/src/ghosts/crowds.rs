//! The ghosts as crowds.

use std::hint::black_box;
use std::time::Duration;

use playchart::{Agent, Call, Chart, Crowd, CrowdGame, Host, Machine, Member, Save, Signature, Value};

use super::{Flip, Work, frames_of, period, sum_up};
use crate::benchmark::{Implementation, implementation};
use crate::checksum::Checksum;
use timed_ghost::Input;

playchart::chart!("charts/ghost.chart");
playchart::chart!("charts/timed-ghost.chart");
playchart::chart!("charts/busy-ghost.chart");
pub const TEXT: &str = include_str!("../../charts/ghost.chart");

const FRAME: Duration = Duration::from_nanos(16_666_667);

/// The game's own data for one ghost.
#[derive(Clone, Copy, Default)]
struct Body<T> {
    checksum: Checksum,
    position: T,
}

struct Maze<'a, T> {
    bodies: &'a mut [Body<T>],
    current: usize,
}

impl<'a, T> Maze<'a, T> {
    fn new(bodies: &'a mut [Body<T>]) -> Self {
        Self { bodies, current: 0 }
    }

    fn fold(&mut self, n: i32) {
        self.bodies[self.current].checksum.fold(n);
    }
}

impl CrowdGame for Maze<'_, ()> {
    fn act_for(&mut self, _: Agent, index: usize) {
        // This spares the check in each action. The loop over the changed ghosts also checks each index once.
        assert!(index < self.bodies.len());
        self.current = index;
    }

    fn prefetch(&self, index: usize) {
        branches::prefetch_read_data::<_, 1>(self.bodies.as_ptr().wrapping_add(index));
    }
}

/// Busy ghosts are visited in order, which needs no prefetch.
impl CrowdGame for Maze<'_, i32> {
    fn act_for(&mut self, _: Agent, index: usize) {
        self.current = index;
    }
}

impl ghost::Game for Maze<'_, ()> {
    fn mark(&mut self, n: i32) {
        self.fold(n);
    }
}

impl timed_ghost::Game for Maze<'_, ()> {
    fn mark(&mut self, n: i32) {
        self.fold(n);
    }

    fn period(&mut self) -> i32 {
        period(self.current).into()
    }
}

impl busy_ghost::Game for Maze<'_, i32> {
    fn mark(&mut self, n: i32) {
        self.fold(n);
    }

    fn step(&mut self, by: i32) {
        self.bodies[self.current].position += by;
    }
}

impl Host for Maze<'_, ()> {
    fn lookup(&self, signature: &Signature) -> Option<u32> {
        ["mark(int)", "period() -> int"].iter().position(|&it| it == signature.to_string()).map(|id| id as u32)
    }

    fn ask(&mut self, _: Call<'_>) -> Value<'static> {
        timed_ghost::Game::period(self).into()
    }

    fn act(&mut self, call: Call<'_>) {
        self.fold(call.arg(0));
    }
}

/// Spawns and starts the ghosts. `set` applies some flips, and `tick` ticks the crowd.
fn crowding<'a, M: Member + 'a, T: Copy + Default + 'a>(
    work: &'a Work,
    mut crowd: Crowd<M>,
    set: impl Fn(&mut Crowd<M>, &[Flip<Agent>]) + 'a,
    tick: impl Fn(&mut Crowd<M>, Duration, &mut [Body<T>]) + 'a,
    position: fn(T) -> i32,
) -> Box<dyn Implementation + 'a> {
    let agents: Vec<_> = work.inputs.iter().map(|_| crowd.spawn()).collect();
    for (&agent, &[blue, sees_player]) in agents.iter().zip(&work.inputs) {
        set(
            &mut crowd,
            &[Flip { agent, is_blue: true, value: blue }, Flip { agent, is_blue: false, value: sees_player }],
        );
    }
    let mut bodies = vec![Body::default(); agents.len()];
    tick(&mut crowd, Duration::ZERO, &mut bodies);
    // That tick only started them, so its updates do not count.
    bodies.iter_mut().for_each(|body| body.position = T::default());

    // A game has handles where the loops have indices.
    let by_handle =
        |flip: &Flip<u32>| Flip { agent: agents[flip.agent as usize], is_blue: flip.is_blue, value: flip.value };
    let frames: Vec<Vec<_>> = work.frames.iter().map(|flips| flips.iter().map(by_handle).collect()).collect();
    let round = move |(crowd, bodies): &mut (Crowd<M>, Vec<Body<T>>), round| {
        for flips in frames_of(&frames, round) {
            set(crowd, flips);
            tick(crowd, FRAME, bodies);
        }
    };
    let result = move |body: &Body<T>| body.checksum.0.wrapping_add_signed(position(body.position));
    implementation((crowd, bodies), round, move |(_, bodies)| sum_up(bodies.iter().map(result)))
}

macro_rules! input {
    ($chart:ident, $flip:ident) => {
        if $flip.is_blue { $chart::Input::Blue($flip.value) } else { $chart::Input::SeesPlayer($flip.value) }
    };
}

macro_rules! set_in {
    ($chart:ident) => {
        |crowd: &mut Crowd<$chart::Machine>, flips: &[Flip<Agent>]| {
            crowd.set_all(flips.iter().map(|flip| (flip.agent, input!($chart, flip)))).expect("no ghost is despawned");
        }
    };
}

fn tick_quiet(crowd: &mut Crowd<ghost::Machine>, dt: Duration, bodies: &mut [Body<()>]) {
    crowd.tick(dt, &mut Maze::new(bodies)).expect("no fault");
}

pub fn quiet(work: &Work) -> Box<dyn Implementation + '_> {
    crowding(work, Crowd::new(), set_in!(ghost), tick_quiet, |()| 0)
}

/// With a call of `set` for each flip.
pub fn quiet_one_by_one(work: &Work) -> Box<dyn Implementation + '_> {
    let set = |crowd: &mut Crowd<ghost::Machine>, flips: &[Flip<Agent>]| {
        flips.iter().for_each(|flip| crowd.set(flip.agent, input!(ghost, flip)).expect("no ghost is despawned"));
    };
    crowding(work, Crowd::new(), set, tick_quiet, |()| 0)
}

pub fn timers(work: &Work) -> Box<dyn Implementation + '_> {
    crowding(
        work,
        Crowd::new(),
        set_in!(timed_ghost),
        |crowd, dt, bodies| crowd.tick(dt, &mut Maze::new(bodies)).expect("no fault"),
        |()| 0,
    )
}

pub fn busy(work: &Work) -> Box<dyn Implementation + '_> {
    crowding(
        work,
        Crowd::new(),
        set_in!(busy_ghost),
        |crowd, dt, bodies| crowd.tick(dt, &mut Maze::new(bodies)).expect("no fault"),
        |x: i32| x,
    )
}

pub fn busy_on_two_threads(work: &Work) -> Box<dyn Implementation + '_> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().expect("two threads start");
    let tick = move |crowd: &mut Crowd<busy_ghost::Machine>, dt, bodies: &mut [Body<i32>]| {
        pool.install(|| crowd.par_tick(dt, bodies, Maze::new)).expect("no fault");
    };
    crowding(work, Crowd::new(), set_in!(busy_ghost), tick, |x| x)
}

pub fn loaded(work: &Work) -> Box<dyn Implementation + '_> {
    let chart = Chart::parse(TEXT).expect("it compiles with `chart!`");
    let inputs = ["sees_player", "blue"].map(|name| chart.input(name).expect("the chart has it"));
    let set = move |crowd: &mut Crowd<Machine>, flips: &[Flip<Agent>]| {
        let flips = flips.iter().map(|flip| (flip.agent, inputs[usize::from(flip.is_blue)], flip.value));
        crowd.set_all(flips).expect("no ghost is despawned");
    };
    let crowd = Crowd::of(&chart, &Maze::<()>::new(&mut [])).expect("the maze has the action");
    crowding(work, crowd, set, |crowd, dt, bodies| crowd.tick(dt, &mut Maze::new(bodies)).expect("no fault"), |()| 0)
}

/// Ways to carry the timed ghosts over, after a second of play. Each leaves a crowd with the same checksum.
pub fn saving(work: &Work) -> Vec<(&'static str, Box<dyn Implementation>)> {
    type Carry = Box<dyn Fn(&mut Crowd<timed_ghost::Machine>, &mut Maze<'_, ()>)>;
    const TIMED: &str = include_str!("../../charts/timed-ghost.chart");
    let mut bodies = vec![Body::<()>::default(); work.inputs.len()];
    let mut crowd = Crowd::<timed_ghost::Machine>::new();
    for &[blue, sees_player] in &work.inputs {
        let (agent, inputs) = (crowd.spawn(), [Input::Blue(blue), Input::SeesPlayer(sees_player)]);
        crowd.set_all(inputs.map(|input| (agent, input))).expect("no ghost is despawned");
    }
    (0..60).for_each(|_| crowd.tick(FRAME, &mut Maze::new(&mut bodies)).expect("no fault"));
    let save = crowd.save().expect("a crowd can always be saved");
    let bytes = save.to_bytes();
    let way = |carry: Carry| {
        let round = move |(crowd, bodies): &mut (_, Vec<_>), _| carry(crowd, &mut Maze::new(bodies));
        implementation((crowd.clone(), bodies.clone()), round, |(crowd, _)| crowd.checksum())
    };
    let load =
        |crowd: &mut Crowd<_>, save: &Save, maze: &mut Maze<'_, ()>| _ = crowd.load(save, maze).expect("it fits");

    let chart = Chart::parse(TIMED).expect("it compiles with `chart!`");
    let mut loaded = Crowd::of(&chart, &Maze::<()>::new(&mut [])).expect("the maze has the action and the query");
    loaded.load(&save, &mut Maze::new(&mut bodies.clone())).expect("it fits");
    let reload = move |(crowd, bodies): &mut (Crowd<Machine>, Vec<Body<()>>), _| {
        crowd.migrate(&chart, &mut Maze::new(bodies)).expect("it fits");
        // A reload leaves every agent to settle.
        crowd.tick(Duration::ZERO, &mut Maze::new(bodies)).expect("no fault");
    };
    vec![
        ("save", way(Box::new(|crowd, _| _ = black_box(crowd.save())))),
        ("load", way(Box::new(move |crowd, maze| load(crowd, &save, maze)))),
        ("save to bytes", way(Box::new(|crowd, _| _ = black_box(crowd.save().map(|save| save.to_bytes()))))),
        (
            "load from bytes",
            way(Box::new(move |crowd, maze| load(crowd, &Save::from_bytes(&bytes).expect("it is whole"), maze))),
        ),
        ("reload, interpreter", implementation((loaded, bodies.clone()), reload, |(crowd, _)| crowd.checksum())),
    ]
}
