//! Finding a target by its path, and what a transition to it exits.

use playchart_compiler::diagnostic::{Diagnostic, closest};
use playchart_compiler::source::Span;

use super::Reader;
use crate::draft::{Draft, ROOT, Rule, StateId};
use crate::value::Value;

/// The keys between dots, where a backslash takes the next character as it is.
fn segments(path: &str) -> Vec<String> {
    let (mut segments, mut segment, mut characters) = (Vec::new(), String::new(), path.chars());
    while let Some(character) = characters.next() {
        match character {
            '\\' => segment.extend(characters.next()),
            '.' => segments.push(std::mem::take(&mut segment)),
            _ => segment.push(character),
        }
    }
    segments.push(segment);
    segments
}

impl<'a> Reader<'a> {
    /// The parent in the machine, which for the machine itself is itself.
    pub(super) fn parent(&self, state: StateId) -> StateId {
        self.draft.states[state].parent.filter(|&parent| parent != self.top).unwrap_or(ROOT)
    }

    /// Follows a path of keys from a state, or from an `#id`.
    pub(super) fn path_from(&self, start: StateId, path: &str, span: Span) -> Result<StateId, Diagnostic> {
        let (mut state, mut keys) = (start, segments(path).into_iter().peekable());
        let unknown = |message: String, meant: Option<&str>| Diagnostic {
            help: meant.map(|meant| format!("did you mean `{meant}`?")),
            ..Diagnostic::at(span, message)
        };
        if let Some(first) = keys.next_if(|first| first.starts_with('#')) {
            match (self.by_id.get(&first[1..]), self.by_id.get(&path[1..])) {
                (Some(&found), _) => state = found,
                // Version 4 allows dots in an id.
                (None, Some(&found)) => return Ok(found),
                (None, None) => {
                    let meant = closest(&first[1..], self.by_id.keys().map(String::as_str));
                    return Err(unknown(format!("no state has the id `{}`", &first[1..]), meant));
                }
            }
        }
        for key in keys.take_while(|key| !key.is_empty()) {
            let found = self.by_key.get(&(state, &*key)).copied();
            state = match found.or_else(|| self.by_id.get(path.strip_prefix('#')?).copied()) {
                Some(child) => child,
                None => {
                    let siblings = self.by_key.keys().filter(|(parent, _)| *parent == state).map(|(_, key)| *key);
                    let owner = if state == ROOT {
                        "the machine".into()
                    } else {
                        format!("`{}`", self.draft.states[state].name)
                    };
                    return Err(unknown(format!("{owner} has no state `{key}`"), closest(&key, siblings)));
                }
            };
            if found.is_none() {
                break;
            }
        }
        Ok(state)
    }

    /// The targets of a transition, and whether any is written with a leading dot.
    pub(super) fn targets(&self, source: StateId, config: &Value) -> Result<(Vec<StateId>, bool), Diagnostic> {
        let named = if config.text().is_some() { Some(config) } else { config.get("target") };
        let (mut targets, mut is_relative) = (Vec::new(), false);
        for target in named.map_or(&[][..], Value::items).iter().filter(|target| target.text() != Some("")) {
            let path = target.expect_text("a target")?;
            is_relative |= path.starts_with('.');
            let (start, path) = path.strip_prefix('.').map_or((self.parent(source), path), |inner| (source, inner));
            targets.push(self.path_to(target, start, path)?);
        }
        targets.dedup();
        Ok((targets, is_relative))
    }

    /// A name that stands in for an imported constant, such as `GAME_OVER`, also finds `gameOver`.
    pub(super) fn path_to(&self, target: &Value, start: StateId, path: &str) -> Result<StateId, Diagnostic> {
        let letters = |name: &str| name.replace(|character: char| !character.is_alphanumeric(), "").to_lowercase();
        self.path_from(start, path, target.span).or_else(|error| {
            let children = self.draft.states[self.holder(start)].children.iter().filter(|_| target.is_imported());
            children.copied().find(|&child| letters(&self.draft.states[child].name) == letters(path)).ok_or(error)
        })
    }

    pub(super) fn set_targets(&mut self, source: StateId, config: &Value, rule: &mut Rule) -> Result<(), Diagnostic> {
        let (targets, is_relative) = self.targets(source, config)?;
        if self.input.version.is_none()
            && let Some(state) = self.versions_differ(source, &targets, is_relative)
        {
            let message = format!("XState 4 and 5 differ in whether this restarts `{}`", self.draft.states[state].name);
            let help =
                "nothing shows which the file is for, so it is read as 5; say which with `--xstate 4` or `--xstate 5`";
            self.draft.warn(rule.span, message, help);
        }
        let is_internal = config.get("internal").and_then(Value::truth);
        if self.is_version_4() && !targets.contains(&ROOT) {
            self.set_targets_as_version_4(source, targets, is_internal.unwrap_or(is_relative), rule);
            return Ok(());
        }
        let reenters = config.get("reenter").and_then(Value::truth).unwrap_or(is_internal == Some(false));
        if (source == ROOT && reenters && !targets.is_empty()) || (source != ROOT && targets.contains(&ROOT)) {
            self.warn_of_restart(rule.span);
        }
        self.draft.set_targets(rule, targets, |draft, targets| domain(draft, source, targets, reenters));
        Ok(())
    }

    /// A state that only one version restarts, and whose restart the game would notice.
    fn versions_differ(&self, source: StateId, targets: &[StateId], is_relative: bool) -> Option<StateId> {
        let draft = &self.draft;
        let domain = Some(domain(draft, source, targets, false)).filter(|_| !targets.is_empty())?;
        if draft.is_parallel(domain) {
            return Some(domain);
        }
        if domain == source && source != ROOT && !is_relative {
            return Some(source).filter(|&source| self.shows_a_restart(source));
        }
        // Version 4 keeps what is active on the way to a target inside the source, and version 5 restarts it.
        let mut way = targets.iter().flat_map(|&target| draft.ancestry(target).take_while(|&state| state != domain));
        way.find(|&state| domain == source && (self.shows_a_restart(state) || draft.is_parallel(state)))
    }

    fn shows_a_restart(&self, state: StateId) -> bool {
        let config = self.nodes.binary_search_by_key(&state, |node| node.0).map(|found| self.nodes[found].1);
        let keys = ["entry", "exit", "onEntry", "onExit", "after", "invoke", "activities"];
        config.is_ok_and(|config| keys.into_iter().any(|key| config.has(key)))
    }

    fn warn_of_restart(&mut self, span: Span) {
        if self.shows_a_restart(ROOT) {
            let help = "the chart's own `enter` and `exit` do not run again, and its timers go on";
            self.draft.warn(span, "this enters the machine itself again, and the chart restarts only its states", help);
        }
    }

    /// Version 4 takes the shortest way, but restarts the source of an external transition and no target of an
    /// internal one.
    fn set_targets_as_version_4(&mut self, source: StateId, targets: Vec<StateId>, is_internal: bool, rule: &mut Rule) {
        let stays_inside = targets.iter().all(|&target| self.draft.contains(source, target));
        let kept = if is_internal && stays_inside { source } else { self.draft.states[source].parent.unwrap_or(ROOT) };
        rule.targets = self.draft.without_own_history(kept, targets, rule.span);
        match (is_internal, stays_inside && !rule.targets.is_empty()) {
            (_, false) => {}
            (false, true) => self.restart_source(source, rule),
            (true, true) => {
                rule.domain = (rule.targets == [source]).then_some(source);
                self.warn_of_kept_states(source, rule);
            }
        }
    }

    /// For an external transition of version 4 whose targets are inside its source.
    fn restart_source(&mut self, source: StateId, rule: &mut Rule) {
        let draft = &mut self.draft;
        let inner = rule.targets.iter().map(|&target| draft.anchor(target)).find(|&target| target != source);
        let Some(inner) = inner else { return };
        let passes_regions =
            draft.ancestry(inner).skip(1).any(|outer| draft.is_parallel(outer) && draft.contains(source, outer));
        if passes_regions {
            let message =
                "XState 4 exits and enters every state inside the source here, and the chart only the targets";
            draft.warn(rule.span, message, "`reenter` would do that, but would also start the other regions afresh");
        } else if source == ROOT {
            rule.domain = Some(ROOT);
            self.warn_of_restart(rule.span);
        } else {
            rule.reenter = Some(source);
        }
    }

    /// An internal transition of version 4 restarts no state that is active both before and after it.
    fn warn_of_kept_states(&mut self, source: StateId, rule: &Rule) {
        let mut pending: Vec<_> = rule.targets.iter().map(|&target| self.draft.anchor(target)).collect();
        let resumes = pending != rule.targets;
        while let Some(state) = pending.pop() {
            if state != source && self.shows_a_restart(state) {
                let name = &self.draft.states[state].name;
                let message = format!("XState 4 does not restart `{name}` if it is active already, and the chart does");
                return self.draft.warn(
                    rule.span,
                    message,
                    format!("add `if !active({name})` to the transition if that matters"),
                );
            }
            match resumes || self.draft.is_parallel(state) {
                true => pending.extend(&self.draft.states[state].children),
                false => pending.extend(self.draft.first_entered(state)),
            }
        }
    }
}

/// `getTransitionDomain` of XState 5.
fn domain(draft: &Draft, source: StateId, targets: &[StateId], reenters: bool) -> StateId {
    if !reenters && targets.iter().all(|&target| draft.contains(source, target)) {
        return source;
    }
    let holds_all = |&state: &StateId| targets.iter().all(|&target| draft.is_inside(target, state));
    draft.ancestry(source).skip(1).find(holds_all).unwrap_or(ROOT)
}
