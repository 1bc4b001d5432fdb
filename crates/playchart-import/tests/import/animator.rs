//! Unity's Animator controllers.

use playchart_generator::Rng;

use crate::support::{Player, cases, chart, has, imported, plays, refused, warned};

const IF: u8 = 1;
const IF_NOT: u8 = 2;
const GREATER: u8 = 3;
const LESS: u8 = 4;
const EQUALS: u8 = 6;
const EXIT: &str = "m_IsExit: 1";

/// Writes the objects of a controller, whose ids are their names. Its parameters are always the same.
#[derive(Default)]
struct Controller {
    objects: String,
    transitions: usize,
}

fn references(ids: &[&str], key: &str) -> String {
    format!("[{}]", ids.iter().map(|id| format!("{key}{{fileID: {id}}}")).collect::<Vec<_>>().join(", "))
}

fn to(state: &str) -> String {
    format!("m_DstState: {{fileID: {state}}}")
}

impl Controller {
    fn object(&mut self, class: &str, id: &str, fields: &str) {
        self.objects += &format!("--- !u!1 &{id}\n{class}:\n  m_Name: {id}\n  {}\n", fields.replace("; ", "\n  "));
    }

    fn transition(&mut self, conditions: &[(&str, u8, f32)], fields: &str) -> String {
        self.transitions += 1;
        let condition = |(name, mode, threshold): &(&str, u8, f32)| {
            format!("; - m_ConditionMode: {mode};   m_ConditionEvent: {name};   m_EventTreshold: {threshold}")
        };
        let (id, conditions) = (format!("-{}", self.transitions), conditions.iter().map(condition).collect::<String>());
        self.object("AnimatorStateTransition", &id, &format!("m_Conditions: {conditions}; {fields}"));
        id
    }

    fn state(&mut self, id: &str, transitions: &[&str]) {
        let motion = "m_Motion: {fileID: 7400000, guid: 0a1b,;   type: 2}; m_Tag: ";
        self.object("AnimatorState", id, &format!("m_Transitions: {}; {motion}", references(transitions, "")));
    }

    /// The first state is the default.
    fn machine(&mut self, id: &str, states: &[&str], any: &[&str], fields: &str) {
        let (children, any) = (references(states, "m_State: "), references(any, ""));
        let own = format!(
            "m_ChildStates: {children}; m_AnyStateTransitions: {any}; m_DefaultState: {{fileID: {}}}",
            states[0]
        );
        self.object("AnimatorStateMachine", id, &format!("{own}; {fields}"));
    }

    fn file(mut self, layers: &[&str]) -> String {
        let parameters = [("Speed", 1), ("Weapon", 3), ("Grounded", 4), ("Dead", 4), ("Jump", 9), ("Hit", 9)];
        let parameter = |(name, ty)| {
            format!("; - m_Name: {name};   m_Type: {ty};   m_DefaultBool: {}", u8::from(name == "Grounded"))
        };
        let layer =
            |id: &&str| format!("; - m_Name: {id};   m_StateMachine: {{fileID: {id}}};   m_SyncedLayerIndex: -1");
        let (parameters, layers) = (parameters.map(parameter).concat(), layers.iter().map(layer).collect::<String>());
        self.object(
            "AnimatorController",
            "Hero",
            &format!("m_AnimatorParameters: {parameters}; m_AnimatorLayers: {layers}"),
        );
        format!("%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n{}", self.objects)
    }
}

pub fn hero() -> String {
    let mut it = Controller::default();
    let jump = it.transition(&[("Jump", IF, 0.0), ("Grounded", IF, 0.0)], &to("Leap"));
    let run = it.transition(&[("Speed", GREATER, 0.1)], &to("Run"));
    let stop = it.transition(&[("Speed", LESS, 0.1)], &to("Idle"));
    let land = it.transition(&[], &format!("{}; m_HasExitTime: 1; m_ExitTime: 0.75", to("Idle")));
    let die = it.transition(&[("Dead", IF, 0.0)], &to("Fall"));
    it.state("Idle", &[&jump, &run]);
    it.state("Run", &[&stop]);
    it.state("Leap", &[&land]);
    it.state("Fall", &[]);
    it.machine("Base", &["Idle", "Run", "Leap", "Fall"], &[&die], "");
    it.file(&["Base"])
}

#[test]
fn a_controller_becomes_a_tidy_chart() {
    let parts = [
        "event Jump, Hit;",
        "input Speed: float = 0.0; input Weapon: int = 0; input Grounded: bool = true;",
        "also on Jump { Jump_set = true; }",
        "force when Dead -> Fall;",
        r#"state Idle { tag clip = "Idle"; when Jump_set && Grounded -> Leap { Jump_set = false; } else when Speed > 0.1 -> Run; }"#,
        r#"run wait_for_clip("Leap", 0.75); on wait_for_clip -> Idle;"#,
    ];
    has(&chart(hero()), &parts);
}

#[test]
fn a_trigger_stays_set_until_it_is_used_once() {
    let steps = [
        ("set Speed 1.0", "Idle"),
        ("send Jump", "Run"),
        ("send Jump", "Run"),
        ("set Speed 0.0", "Run"),
        ("tick 16ms", "Leap"),
        ("tick 9s", "Leap"),
        ("finish wait_for_clip", "Idle"),
    ];
    plays(&chart(hero()), "Idle", &steps);
}

#[test]
fn layers_are_regions_that_all_see_a_trigger() {
    let mut it = Controller::default();
    for (layer, rest, hurt) in [("Legs", "Stand", "Stagger"), ("Arms", "Hang", "Flail")] {
        let hit = it.transition(&[("Hit", IF, 0.0)], &format!("{}; m_CanTransitionToSelf: 1", to(hurt)));
        it.state(rest, &[]);
        it.state(hurt, &[]);
        it.machine(layer, &[rest, hurt], &[&hit], "");
    }
    let mut player = Player::new(&chart(it.file(&["Legs", "Arms"])));
    assert_eq!(player.run("send Hit").unwrap().leaves, ["Flail", "Stagger"]);
    assert_eq!(player.output("send Hit").unwrap(), ["exit Flail", "exit Stagger", "enter Stagger", "enter Flail"]);
    assert_eq!(player.output("get Arms_clip").unwrap(), [r#""Flail""#]);
}

#[test]
fn a_sub_state_machine_is_entered_and_left_through_its_nodes() {
    let mut it = Controller::default();
    let attack = it.transition(&[("Hit", IF, 0.0)], "m_DstStateMachine: {fileID: Attack}");
    let by_bow = it.transition(&[("Weapon", EQUALS, 1.0)], &to("Shoot"));
    let end = it.transition(&[("Jump", IF, 0.0)], EXIT);
    let fall = it.transition(&[("Grounded", IF_NOT, 0.0)], &to("Fall"));
    it.state("Idle", &[&attack]);
    it.state("Fall", &[]);
    it.state("Slash", &[&end]);
    it.state("Shoot", &[&end]);
    it.machine("Attack", &["Slash", "Shoot"], &[], &format!("m_EntryTransitions: [{{fileID: {by_bow}}}]"));
    let inside = "m_ChildStateMachines: [m_StateMachine: {fileID: Attack}]";
    let after = format!("m_StateMachineTransitions:; - first: {{fileID: Attack}};   second: [{{fileID: {fall}}}]");
    it.machine("Base", &["Idle", "Fall"], &[], &format!("{inside}; {after}"));
    let steps = [
        ("send Hit", "Slash"),
        ("send Jump", "Idle"),
        ("set Weapon 1", "Idle"),
        ("set Grounded false", "Idle"),
        ("send Hit", "Shoot"),
        ("send Jump", "Fall"),
    ];
    let file = it.file(&["Base"]);
    plays(&chart(&file), "Idle", &steps);
    let as_in_unity_5 = file.replace("- first: {fileID: Attack}\n", "  data:\n      first: {fileID: Attack}\n  ");
    assert_ne!(as_in_unity_5, file);
    plays(&chart(as_in_unity_5), "Idle", &steps);
}

#[test]
fn solo_and_mute_are_obeyed() {
    for (first, second, leaf) in [("", "", "B"), ("m_Mute: 1", "", "C"), ("", "m_Solo: 1", "C")] {
        let mut it = Controller::default();
        let [b, c] = [("B", first), ("C", second)]
            .map(|(end, mark)| it.transition(&[("Hit", IF, 0.0)], &format!("{}; {mark}", to(end))));
        it.state("A", &[&b, &c]);
        ["B", "C"].iter().for_each(|id| it.state(id, &[]));
        it.machine("Base", &["A", "B", "C"], &[], "");
        plays(&chart(it.file(&["Base"])), "A", &[("send Hit", leaf)]);
    }
}

#[test]
fn transitions_that_chase_each_other_take_one_tick_each() {
    let mut it = Controller::default();
    let [there, back] =
        [("Grounded", "B"), ("Grounded", "A")].map(|(name, end)| it.transition(&[(name, IF, 0.0)], &to(end)));
    it.state("A", &[&there]);
    it.state("B", &[&back]);
    it.machine("Base", &["A", "B"], &[], "");
    plays(&chart(it.file(&["Base"])), "B", &[("tick 16ms", "A"), ("tick 16ms", "B")]);
}

#[test]
fn every_controller_settles() {
    const STATES: [&str; 5] = ["A", "B", "C", "D", "E"];
    let tests = [
        ("Speed", GREATER, 0.5),
        ("Speed", LESS, 0.7),
        ("Dead", IF, 0.0),
        ("Dead", IF_NOT, 0.0),
        ("Weapon", EQUALS, 1.0),
        ("Hit", IF, 0.0),
    ];
    for seed in 0..cases(150) {
        let (rng, mut it) = (&mut Rng(seed), Controller::default());
        let mut some = |it: &mut Controller, most: usize, fields: &[&str]| -> Vec<_> {
            let transition = |_| {
                let conditions: Vec<_> = (0..=rng.below(2)).map(|_| rng.pick(&tests)).collect();
                let end = if rng.percent(70) { to(rng.pick(&STATES)) } else { rng.pick(fields).into() };
                it.transition(&conditions, &format!("{end}; m_CanTransitionToSelf: {}", rng.below(2)))
            };
            (0..most).map(transition).collect()
        };
        let ends = [EXIT, "m_DstStateMachine: {fileID: Inner}", "m_DstStateMachine: {fileID: Base}"];
        for state in STATES {
            let own = some(&mut it, 1 + seed as usize % 2, &ends);
            it.state(state, &own.iter().map(String::as_str).collect::<Vec<_>>());
        }
        let (any, entry) = (some(&mut it, seed as usize % 3, &ends[1..]), some(&mut it, 1, &[&to("E")]));
        it.machine("Inner", &STATES[3..], &[], &format!("m_EntryTransitions: [{{fileID: {}}}]", entry[0]));
        let any: Vec<_> = any.iter().map(String::as_str).collect();
        it.machine("Base", &STATES[..3], &any, "m_ChildStateMachines: [m_StateMachine: {fileID: Inner}]");
        let chart = imported(it.file(&["Base"])).chart;
        let mut player = Player::new(&chart);
        let commands = [
            "set Speed 0.6",
            "set Speed 0.0",
            "set Speed 1.0",
            "set Dead true",
            "set Dead false",
            "set Weapon 1",
            "send Hit",
        ];
        for command in (0..20).flat_map(|_| [rng.pick(&commands), "tick 16ms"]) {
            let leaves = player.run(command).unwrap_or_else(|fault| panic!("seed {seed}: {fault}\n{chart}")).leaves;
            assert!(leaves.iter().all(|leaf| STATES.contains(&&**leaf)), "seed {seed}: {leaves:?}\n{chart}");
        }
    }
}

#[test]
fn what_differs_is_warned_of_with_its_line() {
    let mut it = Controller::default();
    let late = it.transition(
        &[("Gone", IF, 0.0), ("Hit", IF, 0.0)],
        &format!("{}; m_HasExitTime: 1; m_TransitionDuration: 0.25", to("A")),
    );
    it.object("BlendTree", "Gait", "m_Childs: []");
    it.object("MonoBehaviour", "Footsteps", "data: \"not: [yaml");
    let parts = "m_Motion: {fileID: Gait}; m_StateMachineBehaviours: [{fileID: Footsteps}]";
    it.object("AnimatorState", "A", &format!("m_Transitions: [{{fileID: {late}}}]; {parts}"));
    it.machine("Base", &["A"], &[], "");
    let expected = [
        (4, "whatever its duration"),
        (4, "at any time after its exit time"),
        (4, "the condition on `Gone`"),
        (17, "the blend tree `Gait` of `A`"),
        (25, "the behaviour `Footsteps` of `A`"),
    ];
    warned(it.file(&["Base"]), &expected);
}

#[test]
fn a_defect_has_its_line() {
    let broken = |change: &dyn Fn(&mut Controller)| {
        let mut it = Controller::default();
        change(&mut it);
        it.file(&["Base"])
    };
    refused(broken(&|it| it.machine("Base", &["Gone"], &[], "")), 11, "has no states");
    refused(broken(&|it| it.object("AnimatorState", "A", "a: b: c")), 6, "malformed YAML");
    refused(broken(&|it| it.object("AnimatorState", "A", &format!("a:; {}", "- ".repeat(50_000)))), 4, "nests deeper");
    let inside_itself = "m_ChildStateMachines: [m_StateMachine: {fileID: Base}]";
    refused(broken(&|it| it.object("AnimatorStateMachine", "Base", inside_itself)), 4, "is in two places");
}

#[test]
fn a_reference_to_nothing_is_left_out() {
    let mut it = Controller::default();
    it.state("A", &["0", "Lost"]);
    it.machine("Base", &["A", "Gone"], &[], "");
    plays(&warned(it.file(&["Base"]), &[(4, "Lost, which is not in the file"), (11, "Gone, which is not")]), "A", &[]);
}
