//! One rule.

use super::Target;
use super::draft::Draft;

/// A rule: start with its trigger, and add the other parts in any order.
///
/// Parts that the language does not allow together, such as `force` with `once` or two guards, fail to build.
#[derive(Clone, Debug)]
#[must_use]
pub struct Rule {
    prefix: Draft,
    trigger: Draft,
    guard: Draft,
    stack_move: Draft,
    targets: Draft,
    reenter: Draft,
    block: Draft,
}

impl Rule {
    /// `on event`
    pub fn on(event: impl AsRef<str>) -> Self {
        Self::on_any([event])
    }

    /// `on A, B`
    pub fn on_any(events: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self::new(Draft::of("on ").names(events, Draft::name))
    }

    /// `on event(a, b)`, which names the event's values.
    pub fn on_with(event: impl AsRef<str>, values: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self::new(Draft::of("on ").name(event).optional("(", Draft::default().list(values, Draft::name), ")"))
    }

    /// `when condition`
    pub fn when(condition: impl AsRef<str>) -> Self {
        Self::new(Draft::of("when ").expression(condition))
    }

    /// `when condition for length`
    pub fn when_for(condition: impl AsRef<str>, length: impl AsRef<str>) -> Self {
        Self::new(Draft::of("when ").expression(condition).syntax(" for ").expression(length))
    }

    /// `else when condition`, which continues the rule added just before it.
    pub fn else_when(condition: impl AsRef<str>) -> Self {
        Self::new(Draft::of("else when ").expression(condition))
    }

    /// `else`, which continues the rule added just before it.
    pub fn otherwise() -> Self {
        Self::new(Draft::of("else"))
    }

    /// `after length`
    pub fn after(length: impl AsRef<str>) -> Self {
        Self::new(Draft::of("after ").expression(length))
    }

    /// `every length`
    pub fn every(length: impl AsRef<str>) -> Self {
        Self::new(Draft::of("every ").expression(length))
    }

    /// Puts `force` before the trigger.
    pub fn force(self) -> Self {
        Self { prefix: self.prefix.syntax("force "), ..self }
    }

    /// Puts `once` before the trigger.
    pub fn once(self) -> Self {
        Self { prefix: self.prefix.syntax("once "), ..self }
    }

    /// Puts `also` before the trigger.
    pub fn also(self) -> Self {
        Self { prefix: self.prefix.syntax("also "), ..self }
    }

    /// `if condition`
    pub fn guard(self, condition: impl AsRef<str>) -> Self {
        Self { guard: self.guard.syntax(" if ").expression(condition), ..self }
    }

    /// `-> target`. Call it again for a target in another region.
    pub fn go(self, target: impl Into<Target>) -> Self {
        Self { targets: self.targets.joiner(" -> ").then(target.into().into_draft()), ..self }
    }

    /// `reenter state`, after the targets.
    pub fn reenter(self, state: impl AsRef<str>) -> Self {
        Self { reenter: self.reenter.syntax(" reenter ").state(state), ..self }
    }

    /// `-> push target`
    pub fn push(self, target: impl Into<Target>) -> Self {
        Self { stack_move: self.stack_move.syntax(" -> push ").then(target.into().into_draft()), ..self }
    }

    /// `-> pop`
    pub fn pop(self) -> Self {
        Self { stack_move: self.stack_move.syntax(" -> pop"), ..self }
    }

    /// `{ statements }`
    pub fn run(self, statements: impl AsRef<str>) -> Self {
        Self { block: self.block.syntax(" ").statements(statements), ..self }
    }

    fn new(trigger: Draft) -> Self {
        let [prefix, guard, stack_move, targets, reenter, block] = Default::default();
        Self { prefix, trigger, guard, stack_move, targets, reenter, block }
    }

    pub(super) fn into_draft(self) -> Draft {
        let end = if self.block.is_empty() { Draft::of(";") } else { self.block };
        [self.trigger, self.guard, self.stack_move, self.targets, self.reenter, end]
            .into_iter()
            .fold(self.prefix, Draft::then)
    }
}
