//! The tree of states, and the order in which their hooks run.

use alloc::boxed::Box;
use core::iter;

use super::node::{Node, NodeId, Presence, ROOT};
use super::request::MoveKind;
use super::{Game, Move, Reply};

pub(super) struct Tree<G: Game> {
    nodes: Box<[Node<G>]>,
    /// The innermost active state.
    leaf: NodeId,
    /// Nanoseconds since the start.
    now: u64,
}

impl<G: Game> Tree<G> {
    pub fn new(nodes: Box<[Node<G>]>) -> Self {
        Self { nodes, leaf: ROOT, now: 0 }
    }

    pub fn node(&self, id: NodeId) -> &Node<G> {
        &self.nodes[id]
    }

    /// The active states, outermost first.
    pub fn active(&self) -> impl Iterator<Item = &Node<G>> {
        iter::successors(self.nodes[ROOT].top, |&id| self.nodes[id].top).map(|id| &self.nodes[id])
    }

    pub fn start(&mut self, context: &mut G::Context<'_>) {
        self.now = 0;
        self.enter(ROOT, context);
    }

    pub fn stop(&mut self, context: &mut G::Context<'_>) {
        self.exit_children(ROOT, context);
    }

    /// Offers an event from the leaf outward. Gives the state that took it, and the move that it asked for.
    #[inline]
    pub fn bubble(&mut self, event: &G::Event, context: &mut G::Context<'_>) -> Option<(NodeId, Option<Move>)> {
        let mut id = self.leaf;
        while id != ROOT {
            let clock = self.nodes[id].clock(self.now, 0);
            let mut unasked = self.nodes[id].added_handlers.len();
            loop {
                let node = &mut self.nodes[id];
                let reply = match unasked {
                    0 => node.slot.handle(event, context, clock),
                    _ => node.added_handlers[unasked - 1](event, context, clock),
                };
                match reply {
                    Reply::Handled => return Some((id, None)),
                    Reply::Move(request) if self.is_possible(request, id) => return Some((id, Some(request))),
                    _ if unasked == 0 => break,
                    _ => unasked -= 1,
                }
            }
            id = self.nodes[id].parent;
        }
        None
    }

    /// Advances time and runs every update. Gives the last possible move that was asked for, and who asked.
    pub fn update(&mut self, dt: u64, context: &mut G::Context<'_>) -> Option<(NodeId, Move)> {
        let dt = dt.min(u64::MAX - self.now);
        self.now += dt;
        let mut chosen = None;
        let mut id = ROOT;
        while let Some(child) = self.nodes[id].top {
            id = child;
            let clock = self.nodes[id].clock(self.now, dt);
            let request = self.nodes[id].slot.update(context, clock);
            chosen = self.if_possible(request, id).or(chosen);
            for added in 0..self.nodes[id].added_updates.len() {
                let request = self.nodes[id].added_updates[added](context, clock);
                chosen = self.if_possible(request, id).or(chosen);
            }
        }
        chosen
    }

    #[inline]
    pub fn go(&mut self, target: NodeId, context: &mut G::Context<'_>) {
        let mut branch = target;
        while !self.parent_is_active(branch) {
            branch = self.nodes[branch].parent;
        }
        let parent = self.nodes[branch].parent;
        if self.nodes[branch].presence() == Presence::Active {
            self.exit(branch, context);
        } else {
            self.exit_children(parent, context);
        }

        // Only now: states on the way may have been suspended, with stacks of their own.
        let mut id = target;
        while id != branch {
            self.stack(id);
            id = self.nodes[id].parent;
        }
        self.stack(branch);
        self.enter(branch, context);
    }

    pub fn push(&mut self, target: NodeId, context: &mut G::Context<'_>) {
        if !self.parent_is_active(target) {
            return self.go(target, context);
        }
        let parent = self.nodes[target].parent;
        if self.nodes[target].presence() == Presence::Absent {
            self.suspend_inside(parent, context);
        }
        while self.nodes[target].presence() != Presence::Absent
            && let Some(top) = self.nodes[parent].top
        {
            self.exit(top, context);
        }
        self.stack(target);
        self.enter(target, context);
    }

    pub fn pop(&mut self, asker: NodeId, context: &mut G::Context<'_>) {
        if let Some(popped) = self.popped_by(asker) {
            self.exit(popped, context);
            self.resume_inside(self.nodes[popped].parent, context);
        }
    }

    fn is_possible(&self, request: Move, asker: NodeId) -> bool {
        !matches!(request.0, MoveKind::Pop) || self.popped_by(asker).is_some()
    }

    fn if_possible(&self, request: Option<Move>, asker: NodeId) -> Option<(NodeId, Move)> {
        request.filter(|&request| self.is_possible(request, asker)).map(|request| (asker, request))
    }

    /// The state that a pop would exit, if there is one to resume in its place.
    fn popped_by(&self, asker: NodeId) -> Option<NodeId> {
        let mut id = asker;
        while self.nodes[id].below.is_none() {
            if id == ROOT || self.nodes[id].catches_pop {
                return None;
            }
            id = self.nodes[id].parent;
        }
        Some(id)
    }

    fn parent_is_active(&self, id: NodeId) -> bool {
        self.nodes[self.nodes[id].parent].presence() == Presence::Active
    }

    /// Puts a state on top of its parent's stack.
    fn stack(&mut self, id: NodeId) {
        let parent = self.nodes[id].parent;
        self.nodes[id].below = self.nodes[parent].top.replace(id);
    }

    /// Enters a state, then the children that are stacked already on the way to a target, then first children.
    #[inline]
    fn enter(&mut self, mut id: NodeId, context: &mut G::Context<'_>) {
        loop {
            let node = &mut self.nodes[id];
            node.enter(self.now, context);
            let Some(child) = node.top.or(node.first_child) else { break };
            node.top = Some(child);
            id = child;
        }
        self.leaf = id;
    }

    /// Exits the top of a stack, after everything inside it.
    #[inline]
    fn exit(&mut self, outermost: NodeId, context: &mut G::Context<'_>) {
        let mut id = outermost;
        loop {
            let node = &mut self.nodes[id];
            if let Some(child) = node.top {
                id = child;
                continue;
            }
            node.exit(self.now, context);
            let (parent, below) = (node.parent, node.below.take());
            self.nodes[parent].top = below;
            if id == outermost {
                return;
            }
            id = parent;
        }
    }

    #[inline]
    fn exit_children(&mut self, parent: NodeId, context: &mut G::Context<'_>) {
        while let Some(top) = self.nodes[parent].top {
            self.exit(top, context);
        }
    }

    fn suspend_inside(&mut self, parent: NodeId, context: &mut G::Context<'_>) {
        while self.leaf != parent {
            let node = &mut self.nodes[self.leaf];
            node.suspend(self.now, context);
            self.leaf = node.parent;
        }
    }

    fn resume_inside(&mut self, parent: NodeId, context: &mut G::Context<'_>) {
        self.leaf = parent;
        while let Some(child) = self.nodes[self.leaf].top {
            self.nodes[child].resume(self.now, context);
            self.leaf = child;
        }
    }
}
