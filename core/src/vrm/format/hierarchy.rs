//! The proof that nodes form a forest.

use std::ops::Range;

use super::{Node, Transform};
use crate::load::Report;

/// Nodes in depth-first order, so that parents come first and each subtree is one range.
#[derive(Debug)]
pub(crate) struct Hierarchy {
    order: Vec<usize>,
    /// Where each node and its descendants lie in `order`.
    subtrees: Vec<Range<usize>>,
}

impl Hierarchy {
    /// Makes each rest transform usable, and each node whose parent is absent or in a cycle a root.
    pub(crate) fn repair(nodes: &mut [Node], report: &mut Report) -> Self {
        let count = nodes.len();
        for (index, node) in nodes.iter_mut().enumerate() {
            if node.parent.take_if(|parent| *parent >= count).is_some() {
                report.warn(
                    format_args!("nodes[{index}]"),
                    "its parent does not exist; it becomes a root",
                );
            }
            node.rest = node.rest.checked().unwrap_or_else(|error| {
                report.warn(format_args!("nodes[{index}]"), format_args!("{error}; it is ignored"));
                usable_parts(node.rest)
            });
        }
        cut_cycles(nodes, report);

        let mut children = vec![Vec::new(); count + 1];
        for (index, node) in nodes.iter().enumerate().rev() {
            children[node.parent.unwrap_or(count)].push(index);
        }
        let (mut order, mut pending) = (Vec::with_capacity(count), children[count].clone());
        let mut subtrees = vec![0..0; count];
        while let Some(node) = pending.pop() {
            subtrees[node] = order.len()..order.len() + 1;
            order.push(node);
            pending.extend(&children[node]);
        }
        for &node in order.iter().rev() {
            if let Some(parent) = nodes[node].parent {
                subtrees[parent].end = subtrees[parent].end.max(subtrees[node].end);
            }
        }
        Self { order, subtrees }
    }

    pub(crate) fn parents_first(&self) -> &[usize] {
        &self.order
    }

    /// Whether `node` is `root` or lies below it.
    pub(crate) fn is_within(&self, node: usize, root: usize) -> bool {
        self.subtrees[root].contains(&self.subtrees[node].start)
    }
}

fn usable_parts(rest: Transform) -> Transform {
    let plain = Transform::IDENTITY;
    let or_plain = |part: Transform| part.checked().unwrap_or(plain);
    Transform {
        translation: or_plain(Transform::at(rest.translation)).translation,
        rotation: or_plain(Transform { rotation: rest.rotation, ..plain }).rotation,
        scale: or_plain(Transform { scale: rest.scale, ..plain }).scale,
    }
}

/// Climbs from each node until it meets one that was seen before. If on this climb, that is a cycle.
fn cut_cycles(nodes: &mut [Node], report: &mut Report) {
    let mut seen_from = vec![None; nodes.len()];
    for start in 0..nodes.len() {
        let mut next = Some(start);
        while let Some(node) = next {
            match seen_from[node] {
                None => seen_from[node] = Some(start),
                Some(climb) if climb == start => {
                    report.warn(
                        format_args!("nodes[{node}]"),
                        "it is its own ancestor; it becomes a root",
                    );
                    nodes[node].parent = None;
                }
                Some(_) => break,
            }
            next = nodes[node].parent;
        }
    }
}
