//! Where boxes land on the screen.

use glam::{Mat4, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles, vec2};

use crate::gpu::Rect;

/// The pixels of a viewport that a box may touch, or `None` if it is out of view, empty or not finite.
pub(crate) fn screen_box(to_clip: &Mat4, bounds: [Vec3; 2], viewport: UVec2) -> Option<Rect> {
    Rect::around(screen_extent(to_clip, bounds, viewport)?)
}

/// As [`screen_box`], but its least and greatest corner are not rounded to whole pixels.
pub(crate) fn screen_extent(
    to_clip: &Mat4,
    [min, max]: [Vec3; 2],
    viewport: UVec2,
) -> Option<[Vec2; 2]> {
    let size = max - min;
    if !size.is_finite() || size.min_element() < 0.0 {
        return None;
    }
    let origin = *to_clip * min.extend(1.0);
    let [x, y, z] = [to_clip.x_axis * size.x, to_clip.y_axis * size.y, to_clip.z_axis * size.z];
    let corners = [Vec4::ZERO, x, y, x + y, z, x + z, y + z, x + y + z].map(|edge| origin + edge);

    // A bit for each clip plane that has every corner outside it.
    let mut outside = u32::MAX;
    let (mut low, mut high) = (Vec4::INFINITY, Vec4::NEG_INFINITY);
    let mut nearest = f32::INFINITY;
    for corner in corners {
        let w = corner.wwww();
        let floor = w * Vec4::new(-1.0, -1.0, 0.0, 0.0);
        outside &= corner.cmplt(floor).bitmask() | corner.cmpgt(w).bitmask() << 4;
        (low, high) = (low.min(corner / w), high.max(corner / w));
        nearest = nearest.min(corner.w);
    }
    if outside != 0 {
        return None;
    }
    let extent = viewport.as_vec2();
    // A corner behind the eye projects to no meaningful place.
    if nearest <= 0.0 {
        return Some([Vec2::ZERO, extent]);
    }
    let pixel = |x: f32, y: f32| ((vec2(x, -y) + 1.0) * 0.5 * extent).clamp(Vec2::ZERO, extent);
    Some([pixel(low.x, high.y), pixel(high.x, low.y)])
}

#[cfg(test)]
mod tests {
    use glam::{camera::rh::proj::directx, uvec2, vec3};

    use super::*;

    #[test]
    fn boxes_are_placed_cut_or_culled() {
        let (camera, viewport) =
            (directx::perspective(90f32.to_radians(), 1.0, 0.1, 10.0), uvec2(100, 100));
        let place = |min, max| screen_box(&camera, [min, max], viewport);
        let upper_right = Rect { min: uvec2(62, 0), max: uvec2(100, 38) };
        assert_eq!(place(vec3(0.5, 0.5, -2.0), vec3(9.0, 9.0, -2.0)), Some(upper_right));
        assert_eq!(place(-Vec3::ONE, Vec3::ONE), Some(Rect::of_size(viewport)), "around the eye");
        assert_eq!(place(vec3(-1.0, -1.0, 1.0), vec3(1.0, 1.0, 2.0)), None, "behind");
        assert_eq!(place(vec3(-1.0, -1.0, -12.0), vec3(1.0, 1.0, -11.0)), None, "too far");
        assert_eq!(place(vec3(3.0, 0.0, -2.0), vec3(4.0, 1.0, -1.0)), None, "to the side");
        assert_eq!(place(Vec3::INFINITY, Vec3::NEG_INFINITY), None, "empty");
    }
}
