//! Parameters, and the conditions that transitions put on them.

use std::collections::HashMap;

use playchart_compiler::syntax::ast::Operator;
use playchart_core::Type;

use super::yaml::{Object, is_on, list, number, text};
use crate::draft::{Draft, Expr, ROOT, Rule, Stmt, Var, VarId, VarKind};
use crate::value::Value;

#[derive(Clone, Copy)]
struct Parameter {
    var: VarId,
    ty: Type,
    is_trigger: bool,
}

pub struct Parameters<'a>(HashMap<&'a str, Parameter>);

/// A comparison of a parameter, in which true is 1 and false is 0.
#[derive(Clone, Copy)]
pub struct Condition {
    parameter: Parameter,
    operator: Operator,
    threshold: f32,
}

impl<'a> Parameters<'a> {
    /// A trigger stays set until a transition uses it up, so its event sets a variable.
    pub fn declare(controller: &'a Object<'a>, draft: &mut Draft) -> Self {
        let mut all = HashMap::new();
        for parameter in list(&controller.value, "m_AnimatorParameters") {
            let name = text(Some(parameter), "m_Name").unwrap_or_default();
            let float = number(parameter, "m_DefaultFloat").unwrap_or(0.0);
            let int: i32 = text(Some(parameter), "m_DefaultInt").and_then(|digits| digits.parse().ok()).unwrap_or(0);
            // The numbers of `AnimatorControllerParameterType`.
            let (ty, first) = match text(Some(parameter), "m_Type") {
                Some("1") => (Type::Float, literal(float, Type::Float)),
                Some("3") => (Type::Int, Expr::Literal(int.to_string())),
                Some("4") => (Type::Bool, Expr::truth(is_on(parameter, "m_DefaultBool"))),
                Some("9") => {
                    all.insert(name, trigger(name, is_on(parameter, "m_DefaultBool"), draft));
                    continue;
                }
                _ => {
                    draft.warn(controller.span, format!("the parameter `{name}` is left out"), "its type is unknown");
                    continue;
                }
            };
            let var =
                draft.declare(Var { kind: VarKind::Input, name: name.into(), invented: false, ty, value: Some(first) });
            all.insert(name, Parameter { var, ty, is_trigger: false });
        }
        Self(all)
    }

    /// The conditions of a transition, in their order.
    pub fn conditions(&self, transition: &Object<'_>, draft: &mut Draft) -> Vec<Condition> {
        let mut conditions = Vec::new();
        for written in list(&transition.value, "m_Conditions") {
            let name = text(Some(written), "m_ConditionEvent").unwrap_or_default();
            match self.0.get(name).and_then(|&parameter| Condition::new(parameter, written)) {
                Some(condition) => conditions.push(condition),
                None => {
                    let help = "the controller has no such parameter, or none of a type that fits the condition";
                    draft.warn(transition.span, format!("the condition on `{name}` is left out"), help);
                }
            }
        }
        conditions
    }
}

fn trigger(name: &str, starts_set: bool, draft: &mut Draft) -> Parameter {
    let (event, var) = (draft.event(name), draft.flag(format!("{name}_set")));
    draft.vars[var].value = starts_set.then(|| Expr::truth(true));
    let is_first = draft.states[ROOT].rules.is_empty();
    let notes = Vec::from_iter(is_first.then(|| "A trigger stays set until a transition uses it up.".into()));
    let block = vec![Stmt::Assign(var, Expr::truth(true))];
    draft.states[ROOT].rules.push(Rule { also: true, block, notes, ..Rule::on(event) });
    Parameter { var, ty: Type::Bool, is_trigger: true }
}

pub fn literal(value: f32, ty: Type) -> Expr {
    Expr::Literal(match value.fract() == 0.0 {
        true if ty == Type::Int => (value as i32).to_string(),
        true => format!("{value:.1}"),
        false => value.to_string(),
    })
}

impl Condition {
    fn new(parameter: Parameter, written: &Value) -> Option<Self> {
        // Unity misspells this key.
        let threshold = number(written, "m_EventTreshold").unwrap_or(0.0);
        // The numbers of `AnimatorConditionMode`.
        let (operator, threshold) = match (text(Some(written), "m_ConditionMode")?, parameter.ty == Type::Bool) {
            ("1", true) => (Operator::Eq, 1.0),
            ("2", true) => (Operator::Eq, 0.0),
            ("3", false) => (Operator::Gt, threshold),
            ("4", false) => (Operator::Lt, threshold),
            ("6", false) => (Operator::Eq, threshold),
            ("7", false) => (Operator::Ne, threshold),
            _ => return None,
        };
        Some(Self { parameter, operator, threshold })
    }

    pub fn expr(self) -> Expr {
        let value = Expr::Var(self.parameter.var);
        match (self.parameter.ty == Type::Bool, self.threshold == 0.0) {
            (true, true) => value.negated(),
            (true, false) => value,
            (false, _) => Expr::Chain(self.operator, vec![value, literal(self.threshold, self.parameter.ty)]),
        }
    }

    /// The variable of the trigger that it uses up.
    pub fn trigger(self) -> Option<VarId> {
        (self.parameter.is_trigger && self.threshold != 0.0).then_some(self.parameter.var)
    }

    /// Whether no value of the parameter meets both.
    pub fn excludes(self, other: Self) -> bool {
        let one_way = |a: Self, b: Self| match (a.operator, b.operator) {
            (Operator::Eq, Operator::Eq) => a.threshold != b.threshold,
            (Operator::Eq, Operator::Ne) => a.threshold == b.threshold,
            (Operator::Eq, Operator::Lt) => a.threshold >= b.threshold,
            (Operator::Lt, Operator::Gt) if a.parameter.ty == Type::Int => a.threshold.ceil() - 1.0 <= b.threshold,
            (Operator::Eq | Operator::Lt, Operator::Gt) => a.threshold <= b.threshold,
            _ => false,
        };
        self.parameter.var == other.parameter.var && (one_way(self, other) || one_way(other, self))
    }
}
