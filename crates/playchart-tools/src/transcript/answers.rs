//! The game that a script stands in for.

use playchart::{Agent, Call, Chart, CrowdGame, Host, Signature, Type, Value};
use playchart_core::outline::FunctionId;
use std::collections::HashMap;

/// Does nothing for an action, and answers each query with what the script last said.
#[derive(Clone, Debug)]
pub struct Answers {
    /// By name and result, so that an answer outlasts a reload.
    ids: HashMap<(String, Option<Type>), u32>,
    values: Vec<Value<'static>>,
}

fn key(function: &Signature) -> (String, Option<Type>) {
    (function.name().into(), function.result())
}

impl Answers {
    /// Every query of the chart gives its type's zero.
    pub fn new(chart: &Chart) -> Self {
        let mut answers = Self { ids: HashMap::new(), values: Vec::new() };
        answers.adopt(chart);
        answers
    }

    /// Serves one more chart.
    pub fn adopt(&mut self, chart: &Chart) {
        for function in chart.image().outline.functions.iter() {
            self.ids.entry(key(function)).or_insert_with(|| {
                self.values.push(Value::zero(function.result().unwrap_or(Type::Bool)));
                self.values.len() as u32 - 1
            });
        }
    }

    /// What a query gives, by the number from `lookup`. For the first chart, that is its own id.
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
        self.ids.get(&key(signature)).copied()
    }

    fn act(&mut self, _: Call<'_>) {}

    fn ask(&mut self, call: Call<'_>) -> Value<'static> {
        self.get(FunctionId(call.id()))
    }
}
