//! A small vector painter for the samples' textures. Colours are written `0xRRGGBB`, and y points down.

use glam::{Affine2, Vec2};
use kurbo::{Affine, BezPath, Ellipse, PathEl, Shape};
use tiny_skia::{
    FillRule, GradientStop, LineCap, LineJoin, LinearGradient, Mask, Paint, PathBuilder, Pixmap,
    RadialGradient, Shader, SpreadMode, Stroke, Transform,
};

use crate::write::png;

/// An outline or a line. SVG path data, such as `"M0 0 Q5 9 10 0Z"`, converts into one.
#[derive(Clone)]
pub(crate) struct Path(BezPath);

impl From<&str> for Path {
    fn from(data: &str) -> Self {
        Self(BezPath::from_svg(data).expect("valid path data"))
    }
}

impl From<&Path> for Path {
    fn from(path: &Path) -> Self {
        path.clone()
    }
}

impl Path {
    pub(crate) fn ellipse(center: [f32; 2], radii: [f32; 2]) -> Self {
        let radii = point(radii.into()).to_vec2();
        let mut path = Ellipse::new(point(center.into()), radii, 0.0).to_path(radii.x * 1e-4);
        path.close_path();
        Self(path)
    }

    pub(crate) fn polygon(corners: impl IntoIterator<Item = Vec2>) -> Self {
        let steps = corners.into_iter().map(point).enumerate();
        let steps =
            steps.map(|(i, to)| if i == 0 { PathEl::MoveTo(to) } else { PathEl::LineTo(to) });
        Self(steps.chain([PathEl::ClosePath]).collect())
    }

    pub(crate) fn transformed(&self, transform: Affine2) -> Self {
        Self(Affine::new(transform.to_cols_array().map(f64::from)) * &self.0)
    }

    /// Closes the half of a shape that starts and ends at x = 0 with its mirror image.
    pub(crate) fn symmetric(half: &str) -> Self {
        let Self(mut path) = half.into();
        let other = (Affine::FLIP_X * &path).reverse_subpaths();
        path.extend(other.into_iter().skip(1));
        path.close_path();
        Self(path)
    }

    /// The outline of a brush stroke along each line, whose width runs evenly through `widths`.
    fn tapered(&self, widths: &[f32]) -> impl Iterator<Item = Self> {
        const STEPS: usize = 12;
        let lines = self.0.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)));
        lines.map(move |line| {
            let mut spine = Vec::new();
            for segment in kurbo::segments(line.iter().copied()) {
                let steps = usize::from(!spine.is_empty())..=STEPS;
                let at = |step| kurbo::ParamCurve::eval(&segment, step as f64 / STEPS as f64);
                spine.extend(steps.map(at).map(|at| Vec2::new(at.x as f32, at.y as f32)));
            }
            let length: f32 = spine.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
            let (mut travelled, mut left, mut right) = (0.0, Vec::new(), Vec::new());
            for (index, &at) in spine.iter().enumerate() {
                let before = spine[index.saturating_sub(1)];
                let after = *spine.get(index + 1).unwrap_or(&at);
                travelled += at.distance(before);
                let place = travelled / length * (widths.len() - 1) as f32;
                let key = (place as usize).min(widths.len() - 2);
                let width = widths[key] + (widths[key + 1] - widths[key]) * (place - key as f32);
                let side = (after - before).normalize_or_zero().perp() * width / 2.0;
                left.push(at + side);
                right.push(at - side);
            }
            Self::polygon(left.into_iter().chain(right.into_iter().rev()))
        })
    }

    fn for_skia(&self) -> tiny_skia::Path {
        let mut builder = PathBuilder::new();
        for element in &self.0 {
            match element {
                PathEl::MoveTo(to) => builder.move_to(to.x as f32, to.y as f32),
                PathEl::LineTo(to) => builder.line_to(to.x as f32, to.y as f32),
                PathEl::QuadTo(a, to) => {
                    builder.quad_to(a.x as f32, a.y as f32, to.x as f32, to.y as f32);
                }
                PathEl::CurveTo(a, b, to) => {
                    let [ax, ay, bx, by, x, y] = [a.x, a.y, b.x, b.y, to.x, to.y].map(|v| v as f32);
                    builder.cubic_to(ax, ay, bx, by, x, y);
                }
                PathEl::ClosePath => builder.close(),
            }
        }
        builder.finish().expect("a path with a segment")
    }
}

fn point(at: Vec2) -> kurbo::Point {
    kurbo::Point::new(at.x.into(), at.y.into())
}

/// What a shape is filled with. An opaque colour converts into it, as does `(colour, opacity)`.
#[derive(Clone)]
pub(crate) struct Ink(Shader<'static>);

/// A gradient's place from 0 to 1, and its colour and opacity there.
pub(crate) type Stop = (f32, u32, f32);

impl From<u32> for Ink {
    fn from(rgb: u32) -> Self {
        (rgb, 1.0).into()
    }
}

impl From<(u32, f32)> for Ink {
    fn from((rgb, opacity): (u32, f32)) -> Self {
        Self(Shader::SolidColor(color(rgb, opacity)))
    }
}

impl Ink {
    pub(crate) fn linear(from: [f32; 2], to: [f32; 2], stops: &[Stop]) -> Self {
        let [from, to] = [from, to].map(|[x, y]| (x, y).into());
        let shader =
            LinearGradient::new(from, to, gradient(stops), SpreadMode::Pad, Transform::identity());
        Self(shader.expect("a gradient with a length and stops"))
    }

    /// From the centre of an ellipse to its edge.
    pub(crate) fn radial([x, y]: [f32; 2], [width, height]: [f32; 2], stops: &[Stop]) -> Self {
        let (origin, frame) =
            ((0.0, 0.0).into(), Transform::from_row(width, 0.0, 0.0, height, x, y));
        let shader =
            RadialGradient::new(origin, 0.0, origin, 1.0, gradient(stops), SpreadMode::Pad, frame);
        Self(shader.expect("a gradient with a size and stops"))
    }

    fn paint(self) -> Paint<'static> {
        Paint { shader: self.0, ..Paint::default() }
    }
}

fn color(rgb: u32, opacity: f32) -> tiny_skia::Color {
    let [_, r, g, b] = rgb.to_be_bytes();
    tiny_skia::Color::from_rgba8(r, g, b, (opacity * 255.0).round() as u8)
}

fn gradient(stops: &[Stop]) -> Vec<GradientStop> {
    stops.iter().map(|&(at, rgb, opacity)| GradientStop::new(at, color(rgb, opacity))).collect()
}

/// A picture that starts clear. Paths, widths and gradients are in its current frame.
pub(crate) struct Canvas {
    pixmap: Pixmap,
    frame: Transform,
    clip: Option<Mask>,
}

impl Canvas {
    /// Its frame is in texels from the top left.
    pub(crate) fn new([width, height]: [u32; 2]) -> Self {
        let pixmap = Pixmap::new(width, height).expect("a canvas with texels");
        Self { pixmap, frame: Transform::identity(), clip: None }
    }

    /// Draws in a local frame, which `local` takes to the current one.
    pub(crate) fn framed(&mut self, local: Affine2, draw: impl FnOnce(&mut Self)) {
        let ([a, b, c, d, x, y], outer) = (local.to_cols_array(), self.frame);
        self.frame = outer.pre_concat(Transform::from_row(a, b, c, d, x, y));
        draw(self);
        self.frame = outer;
    }

    /// Draws only inside `path`.
    pub(crate) fn clipped(&mut self, path: impl Into<Path>, draw: impl FnOnce(&mut Self)) {
        let path = path.into().for_skia();
        let mask = if let Some(mut mask) = self.clip.clone() {
            mask.intersect_path(&path, FillRule::Winding, true, self.frame);
            mask
        } else {
            let mut mask = Mask::new(self.pixmap.width(), self.pixmap.height()).expect("texels");
            mask.fill_path(&path, FillRule::Winding, true, self.frame);
            mask
        };
        let outer = self.clip.replace(mask);
        draw(self);
        self.clip = outer;
    }

    pub(crate) fn fill(&mut self, path: impl Into<Path>, ink: impl Into<Ink>) {
        let (path, paint) = (path.into().for_skia(), ink.into().paint());
        self.pixmap.fill_path(&path, &paint, FillRule::Winding, self.frame, self.clip.as_ref());
    }

    /// A line of even width, with round ends and corners.
    pub(crate) fn stroke(&mut self, path: impl Into<Path>, width: f32, ink: impl Into<Ink>) {
        let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
        let stroke = Stroke { width, line_cap, line_join, ..Stroke::default() };
        let (path, paint) = (path.into().for_skia(), ink.into().paint());
        self.pixmap.stroke_path(&path, &paint, &stroke, self.frame, self.clip.as_ref());
    }

    /// A brush stroke along each line of `path`, through two or more evenly spaced widths.
    pub(crate) fn taper(&mut self, path: impl Into<Path>, widths: &[f32], ink: impl Into<Ink>) {
        let ink = ink.into();
        path.into().tapered(widths).for_each(|outline| self.fill(outline, ink.clone()));
    }

    pub(crate) fn size(&self) -> [u32; 2] {
        [self.pixmap.width(), self.pixmap.height()]
    }

    /// For each row of texels that has paint, its y and the x at which the paint starts and ends.
    pub(crate) fn spans(&self) -> impl Iterator<Item = (f32, [f32; 2])> {
        let rows = self.pixmap.pixels().chunks(self.pixmap.width() as usize).enumerate();
        rows.filter_map(|(y, row)| {
            let first = row.iter().position(|texel| texel.alpha() > 0)?;
            let last = row.iter().rposition(|texel| texel.alpha() > 0)?;
            Some((y as f32, [first as f32, last as f32 + 1.0]))
        })
    }

    /// Scales the red, green and blue of all that is painted, by factors from 0 to 1.
    pub(crate) fn multiply(&mut self, factors: [f32; 3]) {
        for texel in self.pixmap.data_mut().chunks_exact_mut(4) {
            for (channel, factor) in texel.iter_mut().zip(factors) {
                *channel = (f32::from(*channel) * factor + 0.5) as u8;
            }
        }
    }

    /// Replaces the texels from a corner on with those of a canvas that fits there.
    pub(crate) fn paste(&mut self, other: &Self, [x, y]: [u32; 2]) {
        let [width, other_width] = [&*self, other].map(|canvas| canvas.size()[0] as usize);
        let rows = self.pixmap.pixels_mut().chunks_mut(width).skip(y as usize);
        for (row, source) in rows.zip(other.pixmap.pixels().chunks(other_width)) {
            row[x as usize..][..other_width].copy_from_slice(source);
        }
    }

    /// A PNG with straight alpha. Clear texels near the paint take its colour, so that filtering
    /// pulls no dark fringe in.
    pub(crate) fn png(&self) -> Vec<u8> {
        const BLEED_TEXELS: usize = 4;
        let size = self.size();
        let [width, height] = size.map(|side| side as usize);
        let texels = self.pixmap.pixels().iter().map(|texel| texel.demultiply());
        let mut texels: Vec<_> =
            texels.map(|c| [c.red(), c.green(), c.blue(), c.alpha()]).collect();
        let mut colored: Vec<_> = texels.iter().map(|texel| texel[3] > 0).collect();
        let mut front: Vec<_> = (0..texels.len()).filter(|&index| colored[index]).collect();
        for _ in 0..BLEED_TEXELS {
            for from in std::mem::take(&mut front) {
                for to in [from.wrapping_sub(1), from + 1, from.wrapping_sub(width), from + width] {
                    if colored.get(to) == Some(&false) {
                        let [r, g, b, _] = texels[from];
                        (texels[to], colored[to]) = ([r, g, b, 0], true);
                        front.push(to);
                    }
                }
            }
        }
        png(size, |u, v| texels[(v * height as f32) as usize * width + (u * width as f32) as usize])
    }
}
