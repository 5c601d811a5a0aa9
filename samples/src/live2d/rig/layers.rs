//! Makes meshes of pictures, and keys them on the parameters of the looks.

use glam::{Affine2, Vec2};

use crate::{
    live2d::{
        art::Picture,
        atlas::{Cutout, pack},
        looks::{Dyeing, HAIR_STYLE, Style},
    },
    write::{
        live2d::{Bend, Parent, Sketch},
        moc::{Axis, Design, Form, Keyed, Mesh},
    },
};

pub(super) struct Layers {
    pub(super) sketch: Sketch,
    dyeing: Dyeing,
    cutouts: Vec<Cutout>,
    /// The cutout that each mesh shows.
    shown: Vec<usize>,
}

impl Layers {
    pub(super) fn new(sketch: Sketch, dyeing: Dyeing) -> Self {
        Self { sketch, dyeing, cutouts: Vec::new(), shown: Vec::new() }
    }

    /// Adds a mesh in front of the others, and gives its index. It is bent in the picture's own
    /// frame, and then taken to its `place`.
    pub(super) fn add(
        &mut self,
        name: &str,
        picture: &'static Picture,
        parent: Parent,
        place: Affine2,
        (parameters, shift): Bend,
    ) -> usize {
        let known = self.cutouts.iter().position(|cutout| std::ptr::eq(cutout.picture, picture));
        let cutout = known.unwrap_or_else(|| {
            self.cutouts.push(Cutout::new(picture, self.dyeing));
            self.cutouts.len() - 1
        });
        self.shown.push(cutout);
        let mut keyed = Keyed::new(self.sketch.axes(parameters), |values| {
            let bent = self.cutouts[cutout].vertices.iter().map(|&at| at + shift(values, at));
            Form::of(bent.map(|at| parent.local(place.transform_point2(at))).collect())
        });
        if let (Some(dye), Dyeing::Keyed) = (picture.dye, self.dyeing) {
            let axis = self.choices(dye.parameter());
            vary(&mut keyed, axis, |choice, form| form.multiply = dye.color(choice));
        }
        self.sketch.mesh(name, parent, picture.cells, keyed)
    }

    pub(super) fn mesh(&mut self, index: usize) -> &mut Mesh {
        &mut self.sketch.design.meshes[index]
    }

    /// A joint whose children show only in these styles.
    pub(super) fn worn(
        &mut self,
        name: &str,
        parent: Parent,
        at: [f32; 2],
        styles: &[Style],
    ) -> Parent {
        let joint = self.sketch.joint(name, parent, at, &[], |_| (Vec2::ZERO, 0.0));
        let axis = self.choices(HAIR_STYLE);
        let added = self.sketch.design.deformers.last_mut().expect("the joint");
        vary(&mut added.object.keyed, axis, |choice, form| {
            form.opacity = styles.iter().any(|&style| style as usize == choice).into();
        });
        joint
    }

    /// A key at each whole number.
    fn choices(&self, name: &str) -> Axis {
        let parameter = self.sketch.design.parameter(name);
        let last = self.sketch.design.parameters[parameter].range[1] as u8;
        Axis { parameter, keys: (0..=last).map(f32::from).collect() }
    }

    /// The design and its texture.
    pub(super) fn finish(self) -> (Design, Vec<u8>) {
        let ((texture, corners), mut design) = (pack(&self.cutouts), self.sketch.design);
        for (mesh, cutout) in design.meshes.iter_mut().zip(self.shown) {
            mesh.uvs = self.cutouts[cutout].uvs(corners[cutout]);
        }
        (design, texture)
    }
}

/// Adds an axis, with a changed copy of all keyforms at each of its keys.
fn vary(keyed: &mut Keyed, axis: Axis, change: impl Fn(usize, &mut Form)) {
    let originals = std::mem::take(&mut keyed.forms);
    for choice in 0..axis.keys.len() {
        let mut forms = originals.clone();
        forms.iter_mut().for_each(|form| change(choice, form));
        keyed.forms.extend(forms);
    }
    keyed.axes.push(axis);
}
