//! Which triangle of a mesh holds a point.

use glam::Vec2;

/// A point of a mesh, as weights of the vertices of one triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spot {
    pub(crate) triangle: [u16; 3],
    pub(crate) weights: [f32; 3],
}

/// Edges count as inside, whichever way a triangle faces. One with no area holds nothing.
pub(crate) fn find_spot(vertices: &[[f32; 2]], indices: &[u16], point: [f32; 2]) -> Option<Spot> {
    indices.as_chunks().0.iter().find_map(|&triangle: &[u16; 3]| {
        let [a, b, c] =
            triangle.map(|index| Vec2::from(vertices[usize::from(index)]) - Vec2::from(point));
        let areas = [b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)];
        let total: f32 = areas.iter().sum();
        let weights = areas.map(|area| area / total);
        let inside = total != 0.0 && weights.iter().all(|&weight| weight >= 0.0);
        inside.then_some(Spot { triangle, weights })
    })
}
