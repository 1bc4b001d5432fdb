//! Plays what was recorded before a rename, going by `was`.

use playchart::{StateId, Type, Value};
use playchart_core::outline::TaskId;
use playchart_core::save::Finder;
use playchart_script::Command;

use super::version::ChartVersion;

impl ChartVersion {
    /// A command in this chart's names and enums. The recording keeps the old one, so that a rename can be undone.
    pub(super) fn updated(&self, command: &Command) -> Command {
        let (model, mut command) = (&self.model, command.clone());
        match &mut command {
            Command::Goto(name) => {
                self.find_state(name).into_iter().for_each(|state| *name = self.state_name(state).into());
            }
            Command::Send(name, values) => {
                rename(name, model.events.iter().map(|event| (&event.name.text, &event.was)));
                values.iter_mut().for_each(|value| self.update_variant(value));
            }
            Command::Set(name, value) => {
                rename(name, model.inputs.iter().map(|input| (&input.name.text, &input.was)));
                self.update_variant(value);
            }
            Command::Finish(name, _, result) => {
                rename(name, model.tasks.iter().map(|task| (&task.declared.name.text, &task.was)));
                result.iter_mut().for_each(|value| self.update_variant(value));
            }
            Command::Answer(_, values) => values.iter_mut().for_each(|value| self.update_variant(value)),
            _ => {}
        }
        command
    }

    /// By its name or an earlier one.
    pub(super) fn find_state(&self, name: &str) -> Option<StateId> {
        let present = self.outline().state_ids().find(|&state| self.state_name(state) == name);
        present.or_else(|| Finder::new(self.outline()).state(name))
    }

    pub(super) fn find_task(&self, name: &str) -> Option<TaskId> {
        self.model.tasks.iter().position(|task| task.declared.name.text == name).map(|id| TaskId(id as u32))
    }

    fn update_variant(&self, value: &mut Value<'static>) {
        let mut types = self.outline().enums.iter().map(|&ty| Type::Enum(ty));
        *value = types.find_map(|ty| value.in_type(ty)).unwrap_or(*value);
    }
}

/// Each declaration is a name with its earlier ones.
fn rename<'a>(name: &mut String, mut declared: impl Iterator<Item = (&'a String, &'a Vec<String>)> + Clone) {
    if let Some((new, _)) = declared.clone().find(|(_, was)| was.contains(name))
        && declared.all(|(present, _)| present != name)
    {
        name.clone_from(new);
    }
}
