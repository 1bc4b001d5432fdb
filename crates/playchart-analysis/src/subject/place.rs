//! The things in a chart that hold or give a value.

use playchart_compiler::model::{Expr, Model};
use playchart_core::Type;
use playchart_core::outline::{EventId, FunctionId, RunId, StateId, VarId};

use super::roots::{Context, Sink};
use crate::structure::task_of;

/// Something that holds or gives a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Place {
    Var(VarId),
    Value(EventId, u32),
    Result(FunctionId),
    TaskResult(RunId),
    Time(StateId),
    Since(StateId),
    /// By the index of its sequence.
    Ago(u32),
}

impl Place {
    pub fn read_by(value: &Expr, context: Context) -> Option<Self> {
        Some(match *value {
            Expr::Var(var) => Self::Var(var),
            Expr::EventValue(_, at) => Self::Value(context?, at),
            Expr::Query(function, _) => Self::Result(function),
            Expr::Time(state) => Self::Time(state),
            Expr::Since(state) => Self::Since(state),
            Expr::Ago(sequence) => Self::Ago(sequence),
            Expr::TaskResult(_, run) => Self::TaskResult(run),
            _ => return None,
        })
    }

    pub fn written_by(sink: Sink) -> Option<Self> {
        match sink {
            Sink::Var(var) => Some(Self::Var(var)),
            Sink::Value(event, at) => Some(Self::Value(event, at)),
            _ => None,
        }
    }

    pub fn var(self) -> Option<VarId> {
        if let Self::Var(var) = self { Some(var) } else { None }
    }

    pub fn is_clock(self) -> bool {
        matches!(self, Self::Time(_) | Self::Since(_) | Self::Ago(_))
    }

    pub fn ty(self, model: &Model) -> Type {
        match self {
            Self::Var(var) => model.vars[var.index()].ty,
            Self::Value(event, at) => model.events[event.index()].params[at as usize].1,
            Self::Result(function) => model.functions[function.index()].result.unwrap_or(Type::Bool),
            Self::TaskResult(run) => task_of(model, run).result.unwrap_or(Type::Bool),
            Self::Time(_) | Self::Since(_) | Self::Ago(_) => Type::Duration,
        }
    }
}
