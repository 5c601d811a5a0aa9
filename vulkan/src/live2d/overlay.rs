//! Shows the mask atlas in a view: a grid with one cell for each channel of each page.

use glam::{UVec2, Vec2, uvec2};
use throng_shaders::live2d::{Instance, Tile};

use super::masks::CHANNELS;
use crate::gpu::Rect;

/// A quad for each cell. `areas` are the parts of the pages that are in use.
pub(super) fn cells(areas: &[Rect], viewport: Rect) -> Vec<Instance> {
    // An area ends in a tile's border. Without it, filtering stays within what was drawn.
    let shown = |area: &Rect| area.max.as_vec2() - 1.0;
    let largest = areas.iter().map(shown).fold(Vec2::ONE, Vec2::max);
    let (count, size) = (areas.len() as u32 * CHANNELS, viewport.size().as_vec2());
    let zoom = |grid: UVec2| (size / (grid.as_vec2() * largest)).min_element();
    let grids = (1..=count).map(|columns| uvec2(columns, count.div_ceil(columns)));
    let Some(grid) = grids.min_by(|&a, &b| zoom(b).total_cmp(&zoom(a))) else { return Vec::new() };
    let zoom = zoom(grid);

    let cell = |plane: u32| {
        let corner = uvec2(plane % grid.x, plane / grid.x).as_vec2() * largest * zoom;
        let origin = 2.0 * corner / size - 1.0;
        let extent = 2.0 * zoom * shown(&areas[(plane / CHANNELS) as usize]) / size;
        let offset = (-(viewport.min.as_vec2() + corner) / zoom).into();
        Instance {
            to_clip: [
                [extent.x, 0.0, 0.0, 0.0],
                [0.0, -extent.y, 0.0, 0.0],
                [origin.x, -origin.y, 0.5, 1.0],
            ],
            source: Tile { offset, scale: zoom.recip(), plane: plane as f32 },
            ..Instance::default()
        }
    };
    (0..count).map(cell).collect()
}
