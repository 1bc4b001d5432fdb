//! The moves, statements and expressions of a tree.

use super::{Args, Expr, ExprKind, History, Move, Name, Stmt, Target};
use crate::syntax::literal::{Unit, unescape};
use crate::syntax::{Kind, Node, NodeKind, Token};

/// The node, unless it is broken.
pub(super) fn unbroken(node: Node<'_>) -> Option<Node<'_>> {
    (!node.is_broken()).then_some(node)
}

pub(super) fn name(node: Node<'_>) -> Name {
    Name { text: node.name(), span: node.span() }
}

pub(super) fn names(node: Node<'_>, kind: NodeKind) -> Vec<Name> {
    node.children_of(kind).map(name).collect()
}

fn state_in(node: Node<'_>) -> Option<Name> {
    node.child(NodeKind::StateRef).map(name)
}

fn token_before(node: Node<'_>) -> Token {
    node.tree().tokens()[node.tokens().start - 1]
}

pub(super) fn movement(node: Node<'_>) -> Option<Move> {
    let only_target = || target(node.child(NodeKind::Target)?);
    Some(match node.kind() {
        NodeKind::Pop => Move::Pop(node.tree().tokens()[node.tokens().end - 1].span),
        NodeKind::PopTo => Move::PopTo(state_in(node)?),
        NodeKind::Push => Move::Push(only_target()?),
        NodeKind::Replace => Move::Replace(only_target()?),
        NodeKind::Best => Move::Best(scores(node.child(NodeKind::Scores)?).collect()),
        _ => {
            let mut targets = Vec::with_capacity(node.children().count());
            targets.extend(node.children().filter(|child| child.kind() != NodeKind::Reenter).filter_map(target));
            Move::Go(targets, node.child(NodeKind::Reenter).and_then(state_in))
        }
    })
}

fn target(node: Node<'_>) -> Option<Target> {
    let history = (node.kind() == NodeKind::History).then(|| history(node));
    Some(Target { state: state_in(node)?, args: args(node), history })
}

pub(super) fn history(node: Node<'_>) -> History {
    History { deep: node.first_word() == "deep", fallback: node.child(NodeKind::Fallback).and_then(state_in) }
}

pub(super) fn scores(list: Node<'_>) -> impl Iterator<Item = (Target, Expr)> {
    list.children().filter_map(|score| Some((target(score.child(NodeKind::Target)?)?, expr_in(score)?)))
}

/// The named arguments of a target or a sub-chart.
pub(super) fn args(node: Node<'_>) -> Args {
    let arg = |arg: Node<'_>| Some((name(arg.child(NodeKind::ArgRef)?), expr_in(arg)?));
    node.child(NodeKind::Args).map(|list| list.children().filter_map(arg).collect()).unwrap_or_default()
}

/// The arguments of a call.
pub(super) fn values(node: Node<'_>) -> Vec<Expr> {
    node.child(NodeKind::Values).map(|list| list.children().map(expr).collect()).unwrap_or_default()
}

pub(super) fn block(node: Node<'_>) -> Vec<Stmt> {
    let mut block = Vec::with_capacity(node.children().count());
    block.extend(node.children().filter_map(statement));
    block
}

fn statement(node: Node<'_>) -> Option<Stmt> {
    let first = unbroken(node)?.children().next()?;
    Some(match node.kind() {
        NodeKind::Assign => {
            let value = first.next_sibling()?;
            let Kind::Assign(operator) = token_before(value).kind else { return None };
            Stmt::Assign(name(first), operator, expr(value))
        }
        NodeKind::Act => Stmt::Call(name(first), values(node)),
        NodeKind::Raise => Stmt::Raise(name(first), values(node)),
        NodeKind::Discard => Stmt::Discard(names(node, NodeKind::EventRef)),
        NodeKind::If => {
            let condition = |guard: Node<'_>| {
                unbroken(guard).and_then(expr_in).unwrap_or(Expr { kind: ExprKind::Error, span: guard.span() })
            };
            let mut blocks = node.children_of(NodeKind::Block).map(block);
            let arms = node.children_of(NodeKind::Guard).map(condition).zip(&mut blocks).collect();
            Stmt::If(arms, blocks.next().unwrap_or_default())
        }
        _ => return None,
    })
}

/// The first expression among a node's children.
pub(super) fn expr_in(node: Node<'_>) -> Option<Expr> {
    node.child_that(NodeKind::is_expression).map(expr)
}

pub(super) fn expr(node: Node<'_>) -> Expr {
    Expr { kind: expr_kind(node).unwrap_or(ExprKind::Error), span: node.span() }
}

fn expr_kind(node: Node<'_>) -> Option<ExprKind> {
    let (tree, mut children) = (node.tree(), node.children());
    Some(match node.kind() {
        NodeKind::Bool => ExprKind::Bool(node.text() == "true"),
        NodeKind::Int if node.tokens().len() > 1 => ExprKind::Int(i32::MIN),
        NodeKind::Int => ExprKind::Int(node.text().parse().ok()?),
        NodeKind::Float => ExprKind::Float(node.text().parse().ok()?),
        NodeKind::Duration => {
            ExprKind::Duration(node.first_word().into(), Unit::named(tree.token_text(node.tokens().end - 1))?)
        }
        NodeKind::Str => ExprKind::Str(unescape(node.text()).ok()?),
        NodeKind::ValueRef | NodeKind::Binding => ExprKind::Name(node.name()),
        NodeKind::Call => ExprKind::Call(Box::new(name(children.next()?)), values(node)),
        NodeKind::Not => ExprKind::Not(Box::new(expr(children.next()?))),
        NodeKind::Negate => ExprKind::Negate(Box::new(expr(children.next()?))),
        NodeKind::Brackets => expr_kind(children.next()?)?,
        NodeKind::Chain => {
            let first = Box::new(expr(children.next()?));
            let mut links = Vec::with_capacity(children.clone().count());
            for operand in children {
                let Token { kind, span, .. } = token_before(operand);
                links.push((kind.operator(&tree.text()[span.range()])?, expr(operand)));
            }
            ExprKind::Chain(first, links)
        }
        _ => return None,
    })
}
