//! Malformed files get their line and the cause, and no file gets a panic or an invalid chart.

use playchart_generator::Rng;

use crate::support::{cases, chart, has, import, refused, scxml, warned};

#[test]
fn a_defect_in_scxml_has_its_line() {
    let defects = [
        ("<state id='A'>\n</final>", "expected 'state' tag"),
        ("<state id='A'>\n<transition cond='a && b'/></state>", "write `&` as `&amp;`"),
        ("<state id='A'>\n<transition cond='a < b'/></state>", "write `<` as `&lt;`"),
        ("<state id='Idle'>\n<transition target='Idel'/></state>", "did you mean `Idle`?"),
        ("<state id='A'/>\n<state id='A'/>", "two states have the id `A`"),
        ("<state id='A'/>\n<state id='B' initial='A'><state id='C'/></state>", "not inside `B`"),
        ("<state id='A'/><state id='B'>\n<transition target='A B'/></state>", "cannot both be targets"),
        ("<state id='A'>\n<history type='wide'/></state>", "write `shallow` or `deep`"),
        ("<state id='A'><onentry>\n<raise/></onentry></state>", "has no `event`"),
        ("<state id='A'><onexit><if cond='a'><else/>\n<else/></if></onexit></state>", "follows an `<else>`"),
    ];
    defects.iter().for_each(|(body, cause)| refused(scxml(body), 2, cause));
    refused("<scxml>\n<state id='A'>\n", 2, "never closed");
    refused("<?xml version='1.0'?>\n<svg/>", 2, "not SCXML");
    refused(scxml(""), 1, "no states");
}

#[test]
fn a_defect_in_json_has_its_line() {
    let defects = [
        (r#""a": {},"#, "trailing comma"),
        (r#""a": {} "b": {}"#, "expected comma"),
        (r#""a": 3"#, "the state `a` must be an object"),
        (r#""b": {}"#, "the machine has no state `a`"),
        (r#""a": { "on": { "E": "b" } }"#, "the machine has no state `b`"),
        (r##""a": { "on": { "E": "#b" } }"##, "no state has the id `b`"),
        (r#""a": { "on": { "E": 1 } }"#, "a transition must be"),
        (r#""a": { "type": "last" }"#, "`final`"),
        (r#""a": { "after": { "-5": "a" } }"#, "no delay can be -5 ms"),
        (r#""a": { "entry": [{}] }"#, "an action must be"),
    ];
    for (states, cause) in defects {
        refused(format!("{{\n\"initial\": \"a\", \"states\": {{ {states} }}\n}}"), 2, cause);
    }
    refused(r#"{ "name": "a package" }"#, 1, "not an XState machine");
    refused("import x from 'xstate';\nx.createMachine(x.load());", 2, "not a constant of this file");
    refused("createMachine({\nstates: { a: } });", 2, "does not parse");
    refused("createMachine({ entry: 'a' }, {\nactions: { a: 'b', b: 'a' } });", 2, "refers to itself");
}

#[test]
fn a_defect_in_a_diagram_has_its_line() {
    let defects = [
        ("A -->", "found the end of the line"),
        ("A -> B", "an arrow is `-->`"),
        ("state A {\nB", "`A` is never closed"),
        ("}", "found `}`"),
        ("state \"Long\" A", "expected `as`"),
        ("state A <<circle>>", "`<<choice>>`"),
        ("note left of A\ntext", "never ends"),
    ];
    defects.iter().for_each(|(body, cause)| {
        refused(format!("# Title\n```mermaid\nstateDiagram\n{body}\n```\nend note }}"), 4, cause)
    });
    refused("stateDiagram-v2\n", 1, "no states");
    let defects = [
        ("A -->", "found the end of the line"),
        ("A <--> B", "must point one way"),
        ("A --> B go", "a label follows a `:`"),
        ("state A {\nB", "`A` is never closed"),
        ("note left of A\ntext", "never ends"),
        ("/' text", "never ends"),
        ("skinparam state {", "never closed"),
    ];
    defects.iter().for_each(|(body, cause)| refused(format!("@startuml\n[*] --> A\n{body}\n@enduml"), 3, cause));
}

#[test]
fn a_format_that_is_not_read_is_named() {
    let files = [
        ("[gd_scene load_steps=2 format=3]\n[node name=\"Tree\"]", "a Godot scene"),
        ("[gd_resource type=\"AnimationNodeStateMachine\"]\nstates/Idle/node = 1", "a Godot resource"),
        ("flowchart LR\nA --> B", "a Mermaid flowchart"),
        ("digraph { a -> b }", "a Graphviz graph"),
        ("<mxfile><diagram/></mxfile>", "a draw.io diagram"),
        ("@startuml\nAlice -> Bob: hello\n@enduml", "a PlantUML diagram with no `state`"),
        ("{ \"StartAt\": \"A\", \"States\": {} }", "AWS Step Functions"),
        ("chart Door { state Shut; }", "a chart already"),
        ("version https://git-lfs.example/spec/v1\nsize 9", "a Git LFS pointer"),
        ("Dear diary", "no state machine"),
    ];
    files.iter().for_each(|(file, format)| refused(file, 1, format));
    refused("%YAML 1.1\n--- !u!1 &1\nGameObject:\n  m_Name: Hero", 3, "a Unity prefab");
    for (name, cause) in [("Hero.uasset", "an Unreal asset"), ("Hero.controller", "Force Text")] {
        assert!(import(name, &b"\xc1\x83\0\0"[..]).unwrap_err().to_string().contains(cause));
    }
}

#[test]
fn no_program_overflows_the_stack() {
    // Each opens a level of the parser's recursion. The strings hide that from a count of brackets.
    let levels =
        ["(", "(')',", "[']',", "{a:'}',b:", "`${'}'+", "!", "a=>", "a=", "a?1:", "new ", "a**", "<a>", "f(')',"];
    let statements = ["if(a)", "a:", "{'}';", "function f(){'}';", "class A{'}'(){"];
    let types = ["A<", "keyof ", "[']',", "()=>"];
    let files = levels.map(|level| ("x = ", level)).into_iter().chain(statements.map(|level| ("", level)));
    for (start, level) in files.chain(types.map(|level| ("type T = ", level))) {
        let file = format!("createMachine({{}}); {start}{}", level.repeat(5000));
        assert!(import("deep.ts", file.as_bytes()).is_err(), "{level}");
    }
    refused(format!("createMachine({{ id: a{} }})", ".a".repeat(50_000)), 1, "nests deeper");
    refused(format!("createMachine({{}});{}", "f(a);".repeat(1_000_000)), 1, "too long");
}

#[test]
fn constants_that_multiply_are_refused() {
    let doubling = |value: &str| {
        let constants = (1..40).map(|n| format!("const c{n} = {};", value.replace('C', &format!("c{}", n - 1))));
        format!("const c0 = {{}}; {} createMachine({{ meta: c39, states: {{}} }});", constants.collect::<String>())
    };
    refused(doubling("[C, C]"), 1, "expand past the limit");
    refused("const a = { states: { a } }; createMachine(a);", 1, "nests deeper");
}

#[test]
fn a_file_that_is_no_text_is_refused() {
    let latin = b"<scxml>\n<state id='T\xfcr'/></scxml>";
    let unknown = b"<?xml version='1.0' encoding='klingon'?><scxml/>";
    let files = [
        (&b" \n"[..], "it is empty"),
        (b"\x89PNG\0\0", "binary"),
        (latin, "line 2 is not UTF-8"),
        (unknown, "`klingon`"),
    ];
    for (file, cause) in files {
        assert!(import("x", file).unwrap_err().to_string().contains(cause), "{cause}");
    }
    assert!(import("x", std::io::repeat(b'{')).unwrap_err().to_string().contains("16 MiB"));
}

#[test]
fn entities_are_expanded_within_bounds() {
    let file =
        |entities: &str, id: &str| format!("<!DOCTYPE scxml [{entities}]>\n{}", scxml(&format!("<state id='{id}'/>")));
    has(&chart(file("<!ENTITY who 'Boss'>", "&who;Fight")), &["state BossFight;"]);
    let tenfold: String = (1..12).map(|n| format!("<!ENTITY e{n} '{}'>", format!("&e{};", n - 1).repeat(10))).collect();
    refused(file(&format!("<!ENTITY e0 'ha'>{tenfold}"), "&e11;"), 1, "expand past the limit");
    refused(
        file(&format!("<!ENTITY big '{}'>", "x".repeat(100_000)), &"&big;".repeat(1000)),
        2,
        "expand past the limit",
    );
    refused(file("<!ENTITY a '&a;'>", "&a;"), 1, "loop");
}

#[test]
fn no_other_file_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("other.xml");
    std::fs::write(&path, "<state id='Fetched'/>").unwrap();
    let path = path.display();
    refused(
        format!("<!DOCTYPE scxml [<!ENTITY e SYSTEM '{path}'>]>\n{}", scxml("<state id='A'/>&e;")),
        2,
        "never fetched",
    );
    let file = scxml(&format!(
        "<state id='A'/>\n<script src='{path}'/>\n<i:include xmlns:i='http://www.w3.org/2001/XInclude' href='{path}'/>"
    ));
    assert!(!warned(file, &[(2, "left to the game"), (3, "left out")]).contains("Fetched"));
}

#[test]
fn nesting_is_bounded() {
    let nested = |depth: usize, open: &dyn Fn(usize) -> String, close: &str| {
        (0..depth).map(open).collect::<String>() + &close.repeat(depth)
    };
    let states = |depth| scxml(&nested(depth, &|n| format!("<state id='s{n}'>"), "</state>"));
    let ifs = |depth| {
        scxml(&format!("<state><onentry>{}</onentry></state>", nested(depth, &|_| "<if cond='a'>".into(), "</if>")))
    };
    let objects =
        |depth| format!("{{{}}}", nested(depth, &|n| format!(r#""initial": "s{n}", "states": {{ "s{n}": {{"#), "}}"));
    let composites = |depth| format!("stateDiagram\n{}", nested(depth, &|n| format!("state s{n} {{ "), "}"));
    let program = |depth| format!("createMachine({})", objects(depth));
    let plantuml = |depth| composites(depth).replace("stateDiagram", "@startuml");
    let files: [(&dyn Fn(usize) -> String, _, _); 6] = [
        (&states, 196, 1),
        (&ifs, 196, 1),
        (&objects, 120, 1),
        (&composites, 196, 2),
        (&program, 196, 1),
        (&plantuml, 196, 2),
    ];
    for (file, allowed, line) in files {
        chart(file(allowed));
        refused(file(50_000), line, "nest");
    }
    for depth in [100, 50_000] {
        let condition = nested(depth, &|_| "!(".into(), ")").replace("()", "(true)");
        has(&chart(scxml(&format!("<state id='A'><transition event='e' cond='{condition}'/></state>"))), &["query"]);
    }
}

#[test]
fn a_damaged_file_gives_a_valid_chart_or_a_place() {
    let controller = crate::animator::hero();
    let samples = [
        include_str!("samples/lift.scxml"),
        include_str!("samples/lift.json"),
        include_str!("samples/lift.mmd"),
        include_str!("samples/lift.puml"),
        include_str!("samples/lift.ts"),
        &controller,
    ];
    let mut charts = 0;
    for seed in 0..cases(1000) {
        let rng = &mut Rng(seed);
        let is_word = |character: char| character.is_alphanumeric();
        let characters: Vec<_> = rng.pick(&samples).chars().collect();
        let mut pieces: Vec<String> =
            characters.chunk_by(|&a, &b| is_word(a) && is_word(b)).map(String::from_iter).collect();
        let words: Vec<_> = (0..pieces.len()).filter(|&at| pieces[at].starts_with(is_word)).collect();
        for _ in 0..=rng.below(3) {
            // Names start with a capital, and one in the place of another most often leaves the syntax whole.
            let names: Vec<_> =
                words.iter().copied().filter(|&at| pieces[at].starts_with(char::is_uppercase)).collect();
            let places = rng.pick(&[&names, &names, &words, &Vec::from_iter(0..pieces.len())]).clone();
            let (to, from) = (rng.pick(&places), rng.pick(&places));
            pieces[to] = if rng.percent(85) { pieces[from].clone() } else { rng.pick(&["", "é", "\n"]).into() };
        }
        let file = pieces.concat();
        match import("sample", file.as_bytes()) {
            Ok(result) => {
                let sources = [result.source];
                assert!(result.warnings.iter().all(|warning| warning.render(&sources, false).contains("sample:")));
                charts += 1;
            }
            Err(report) => assert!(report.to_string().contains("sample:"), "seed {seed}: {report}\n{file}"),
        }
    }
    assert!(charts > cases(1000) / 4, "{charts}");
}
