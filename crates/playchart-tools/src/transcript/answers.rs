//! The game that a script stands in for.

use playchart::{Agent, Call, Chart, CrowdGame, Host, Signature, Type, Value};
use playchart_core::outline::FunctionId;
use std::collections::HashMap;

/// Does nothing for an action, and answers each query with what the script last said.
#[derive(Clone, Debug)]
pub struct Answers {
    ids: HashMap<String, u32>,
    values: Vec<Value<'static>>,
}

impl Answers {
    /// Every query of the chart gives its type's zero.
    pub fn new(chart: &Chart) -> Self {
        let functions = &chart.image().outline.functions;
        Self {
            ids: functions.iter().map(|function| function.name().to_owned()).zip(0..).collect(),
            values: functions.iter().map(|function| Value::zero(function.result().unwrap_or(Type::Bool))).collect(),
        }
    }

    /// What a query gives.
    pub fn get(&self, query: FunctionId) -> Value<'static> {
        self.values[query.index()]
    }

    /// Changes what a query gives.
    pub fn set(&mut self, query: FunctionId, value: Value<'static>) {
        self.values[query.index()] = value;
    }
}

impl CrowdGame for Answers {
    fn act_for(&mut self, _: Agent, _: usize) {}
}

impl Host for Answers {
    fn lookup(&self, signature: &Signature) -> Option<u32> {
        self.ids.get(signature.name()).copied()
    }

    fn act(&mut self, _: Call<'_>) {}

    fn ask(&mut self, call: Call<'_>) -> Value<'static> {
        self.get(FunctionId(call.id()))
    }
}
