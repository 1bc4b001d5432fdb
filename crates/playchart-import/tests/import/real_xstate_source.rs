//! Seeded programs, imported from their source and run by XState itself. They need `npm ci` in `tests/xstate`.

use playchart_generator::Rng;
use serde_json::Value;

use crate::real_xstate::{compare, generated};
use crate::sketch::GUARDS;
use crate::support::cases;

const UPDATES: [&str; 4] = [
    "{ n: CONTEXT => context.n + 1 }",
    "{ n: CONTEXT => context.m, m: CONTEXT => context.n }",
    "CONTEXT => ({ ...context, m: (context.m + context.n) % LIMIT, lit: !context.lit })",
    "{ n: CONTEXT => (context.lit ? Math.max(context.n - 2, 0) : context.n), lit: true }",
];
const TESTS: [&str; 3] = ["context.n < LIMIT", "context.n % 2 === 0 || context.lit", "!context.m"];

struct Writer<'a> {
    rng: &'a mut Rng,
    version: u8,
    constants: Vec<String>,
}

impl Writer<'_> {
    /// The code itself, or a constant that holds it.
    fn maybe_named(&mut self, code: String) -> String {
        if !self.rng.percent(20) {
            return code;
        }
        self.constants.push(format!("const part{} = {code};", self.constants.len()));
        format!("part{}", self.constants.len() - 1)
    }

    fn object(&mut self, mut properties: Vec<String>) -> String {
        if self.rng.percent(20) {
            let first: Vec<_> = properties.drain(..properties.len() / 2).collect();
            properties.insert(0, format!("...{}", self.maybe_named(format!("{{ {} }}", first.join(", ")))));
        }
        self.maybe_named(format!("{{ {} }}", properties.join(", ")))
    }

    fn function(&self, code: &str) -> String {
        code.replace("CONTEXT", if self.version == 4 { "(context)" } else { "({ context })" })
    }

    fn actions(&mut self, actions: &Value, may_assign: bool) -> String {
        let action = |action: &Value| match action.as_str() {
            Some(name) => format!("() => act.{name}()"),
            None => format!("raise({})", action["event"]),
        };
        let mut all: Vec<_> = actions.as_array().unwrap().iter().map(action).collect();
        if may_assign && self.rng.percent(40) {
            let update = self.rng.pick(&UPDATES);
            all.push(format!("assign({})", self.function(update)));
        }
        format!("[{}]", all.join(", "))
    }

    /// An `always` asks the game alone, which ends a machine that does not settle.
    fn guard(&mut self, name: &str, is_eventless: bool) -> String {
        let (test, other) = (self.rng.pick(&TESTS), self.rng.pick(&GUARDS));
        match self.rng.below(if self.version == 4 { 3 } else { 5 }) {
            0 if !is_eventless => self.function(&format!("CONTEXT => {test}")),
            1 if !is_eventless => "'isSmall'".into(),
            3 => format!("and([() => ask.{name}, not(() => ask.{other})])"),
            4 if !is_eventless => format!("or([() => ask.{name}, not('isSmall')])"),
            _ => format!("() => ask.{name}"),
        }
    }

    fn transitions(&mut self, listed: &Value, is_eventless: bool) -> String {
        let mut all = Vec::new();
        for transition in listed.as_array().unwrap() {
            let property = |(key, value): (&String, &Value)| match &**key {
                "actions" => format!("actions: {}", self.actions(value, !is_eventless)),
                "guard" | "cond" => format!("{key}: {}", self.guard(value.as_str().unwrap(), is_eventless)),
                _ => format!("{key}: {value}"),
            };
            let properties = transition.as_object().unwrap().iter().map(property).collect();
            all.push(self.object(properties));
        }
        format!("[{}]", all.join(", "))
    }

    fn state(&mut self, name: &str, config: &Value) -> Vec<String> {
        let mut properties = Vec::new();
        for (key, value) in config.as_object().unwrap() {
            let mut inside = Vec::new();
            let code = match &**key {
                "entry" | "exit" => self.actions(value, false),
                "always" | "onDone" => self.transitions(value, key == "always"),
                "states" => {
                    for (name, child) in value.as_object().unwrap() {
                        let child = self.state(name, child);
                        inside.push(format!("{name}: {}", self.object(child)));
                    }
                    self.object(inside)
                }
                "on" | "after" => {
                    let mut outcomes = Vec::new();
                    for (event, listed) in value.as_object().unwrap() {
                        let listed = self.transitions(listed, false);
                        match &**event {
                            "a" if self.version == 5 && self.rng.percent(30) => {
                                outcomes.push(format!("onDone: {listed}"))
                            }
                            "b" if self.version == 5 && self.rng.percent(30) => {
                                outcomes.push(format!("onError: {listed}"))
                            }
                            "c" if self.rng.percent(20) => inside.push("c: undefined".into()),
                            _ => inside.push(format!("{event:?}: {listed}")),
                        }
                    }
                    properties.extend(
                        (!outcomes.is_empty())
                            .then(|| format!("invoke: {{ src: 'job_{name}', {} }}", outcomes.join(", "))),
                    );
                    self.object(inside)
                }
                _ => value.to_string(),
            };
            properties.push(format!("{key}: {code}"));
        }
        properties
    }
}

fn program(machine: &Value, version: u8, rng: &mut Rng) -> String {
    let mut writer = Writer { rng, version, constants: vec!["const LIMIT = 5;".into()] };
    let mut properties = writer.state("m", machine);
    properties.push("context: { n: 0, m: 1, lit: false }".into());
    let config = writer.object(properties);
    let implementations = writer.function("{ guards: { isSmall: CONTEXT => context.n < 3 } }");
    let (imports, machine) = match version {
        4 => ("Machine, assign, raise", format!("Machine({config}, {implementations})")),
        _ => ("and, assign, not, or, raise, setup", format!("setup({implementations}).createMachine({config})")),
    };
    format!("import {{ {imports} }} from \"xstate\";\n{}\nexport default {machine};\n", writer.constants.join("\n"))
}

#[test]
#[ignore = "needs Node.js"]
fn a_program_with_no_warning_does_what_it_does_in_real_xstate() {
    for version in [4, 5] {
        let trials: Vec<_> = (0..cases(300)).filter_map(|seed| generated(seed, version, Some(program))).collect();
        let steps = compare(&trials);
        println!("version {version}: {} programs, {steps} steps", trials.len());
        assert!(steps as u64 > 4 * cases(300), "{steps}");
    }
}
