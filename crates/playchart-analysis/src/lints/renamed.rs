//! `ignored-was`: an earlier name that a migration gives to something else.

use foldhash::HashMap;
use playchart_compiler::model::{Model, Name};
use playchart_core::outline::StateId;

use super::warning::Warning;

/// Something with a name and earlier names, in the state that declares it.
type Named<'m> = (StateId, &'m Name, Vec<&'m str>);

fn named<'m>(state: StateId, name: &'m Name, was: &'m [impl AsRef<str>]) -> Named<'m> {
    (state, name, was.iter().map(AsRef::as_ref).collect())
}

pub fn find(model: &Model) -> Vec<Warning> {
    let (top, mut warnings) = (StateId::CHART, Vec::new());
    let mut check = |kind, all: Vec<Named<'_>>| warnings.extend(clashes(kind, &all));
    check("state", model.each_state().skip(1).map(|(id, it)| named(id, &it.name, &it.was)).collect());
    check("event", model.events.iter().map(|it| named(top, &it.name, &it.was)).collect());
    check("input", model.inputs.iter().map(|it| named(top, &it.name, &it.was)).collect());
    check("task", model.tasks.iter().map(|it| named(top, &it.declared.name, &it.was)).collect());
    check("enum", model.enums.iter().map(|it| named(top, &it.name, it.ty.names.1)).collect());
    for declared in &model.enums {
        let variants = declared.variants.iter().zip(declared.ty.variant_names);
        check("variant", variants.map(|(name, names)| named(top, name, names.1)).collect());
    }
    for vars in model.vars.chunk_by(|a, b| a.state == b.state) {
        check("variable", vars.iter().map(|it| named(it.state, &it.name, &it.was)).collect());
    }
    warnings
}

/// A name means what has it now, or else the first that had it.
fn clashes(kind: &str, all: &[Named<'_>]) -> Vec<Warning> {
    let mut owners: HashMap<_, _> = all.iter().map(|&(_, name, _)| (&*name.text, name)).collect();
    let mut warnings = Vec::new();
    for &(state, name, ref earlier) in all {
        for &was in earlier {
            let owner = *owners.entry(was).or_insert(name);
            if owner.text == name.text {
                continue;
            }
            let (own, other) = (&name.text, &owner.text);
            let message =
                format!("`was {was}` has no effect: an old save of `{was}` gets the {kind} `{other}`, not `{own}`");
            let (help, label) = match other == was {
                true => (format!("give the new `{was}` a name that no release has used"), "this has the name now"),
                false => ("remove one of the two `was`".into(), "this claims the name first"),
            };
            warnings.push(Warning::new(name.span, state, message, help).related(owner.span, label));
        }
    }
    warnings
}
