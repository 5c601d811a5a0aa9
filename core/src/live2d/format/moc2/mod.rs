//! The `.moc` format of Cubism 2. Its geometry is a subset of a `.moc3`'s, and is lowered to that.
//!
//! Model units make the canvas 1 wide, with the origin at its centre.

mod objects;
mod stream;

use std::{collections::HashMap, mem::take};

use self::{objects::DeformerForms, stream::Stream};
use super::{
    Generation,
    moc::{
        Axis, Canvas, Compositing, Deformer, DeformerKind, Group, Item, Keyed, Mesh, Moc, Object,
        Parameter, Part, Point, Tint,
    },
};
use crate::{
    live2d::Blend,
    load::{Budget, Fault, Report},
};

pub(super) const MAGIC: &[u8] = b"moc";

pub(super) fn read(bytes: &[u8], budget: Budget, report: &mut Report) -> Result<Moc, Fault> {
    let mut file = objects::model(&mut Stream::open(bytes, budget)?)?;
    let mut lowering = Lowering::new(take(&mut file.parameters), file.canvas);
    let (mut deformers, mut meshes) = (Vec::new(), Vec::new());
    for (index, part) in file.parts.into_iter().enumerate() {
        lowering.add_part(part.name, part.visible);
        deformers.extend(part.deformers.into_iter().map(|deformer| (index, deformer)));
        meshes.extend(part.meshes.into_iter().map(|mesh| (index, mesh)));
    }
    for (part, deformer) in parents_first(deformers)? {
        lowering.add_deformer(part, deformer)?;
    }
    let names = meshes.iter().enumerate().map(|(index, (_, mesh))| (mesh.name.clone(), index));
    let mesh_by_name = names.collect();
    for (part, mesh) in meshes {
        lowering.add_mesh(part, mesh, &mesh_by_name, report)?;
    }
    Ok(lowering.moc)
}

fn is_canvas(parent: &str) -> bool {
    matches!(parent, "" | "DST_BASE")
}

type InPart<T> = (usize, T);

fn parents_first(
    deformers: Vec<InPart<objects::Deformer>>,
) -> Result<Vec<InPart<objects::Deformer>>, Fault> {
    let mut children = HashMap::<_, Vec<_>>::new();
    let mut sorted = Vec::new();
    for entry in deformers {
        match is_canvas(&entry.1.parent) {
            true => sorted.push(entry),
            false => children.entry(entry.1.parent.clone()).or_default().push(entry),
        }
    }
    let mut next = 0;
    while let Some((_, parent)) = sorted.get(next) {
        sorted.extend(children.remove(&parent.name).unwrap_or_default());
        next += 1;
    }
    match children.values().flatten().map(|(_, deformer)| &deformer.name).min() {
        Some(name) => Err(Fault::invalid(
            format_args!("deformer {name:?}"),
            "one of its ancestors does not exist or is its own ancestor",
        )),
        None => Ok(sorted),
    }
}

struct Lowering {
    moc: Moc,
    parameter_by_name: HashMap<String, usize>,
    deformer_by_name: HashMap<String, usize>,
    /// Each object spells out its axes. Sharing the equal ones saves most of the key searches.
    axis_by_keys: HashMap<(usize, Vec<u32>), usize>,
    binding_by_axes: HashMap<Vec<usize>, usize>,
    /// For each deformer, whether it or an ancestor is a rotation, which takes pixels to units.
    converts_pixels: Vec<bool>,
}

impl Lowering {
    fn new(parameters: Vec<Parameter>, size: [f32; 2]) -> Self {
        let names = parameters.iter().enumerate().rev();
        let parameter_by_name = names.map(|(index, p)| (p.name.clone(), index)).collect();
        let origin = size.map(|side| side / 2.0);
        let moc = Moc {
            generation: Generation::Cubism2,
            canvas: Canvas { pixels_per_unit: size[0], origin, size, y_down: true },
            declared_parameters: parameters.len(),
            parameters,
            axes: Vec::new(),
            bindings: Vec::new(),
            shape_drivers: Vec::new(),
            parts: Vec::new(),
            deformers: Vec::new(),
            meshes: Vec::new(),
            glues: Vec::new(),
            offscreens: Vec::new(),
            groups: vec![Group { items: Vec::new(), order_range: [i32::MIN, i32::MAX] }],
        };
        Self {
            moc,
            parameter_by_name,
            deformer_by_name: HashMap::new(),
            axis_by_keys: HashMap::new(),
            binding_by_axes: HashMap::new(),
            converts_pixels: Vec::new(),
        }
    }

    fn binding(&mut self, axes: Vec<objects::Axis>) -> usize {
        let axes: Vec<usize> = axes.into_iter().map(|axis| self.axis(axis)).collect();
        let entry = self.binding_by_axes.entry(axes);
        *entry.or_insert_with_key(|axes| push(&mut self.moc.bindings, axes.clone()))
    }

    fn axis(&mut self, objects::Axis { parameter, keys }: objects::Axis) -> usize {
        let parameter = *self
            .parameter_by_name
            .entry(parameter)
            .or_insert_with_key(|name| push(&mut self.moc.parameters, Parameter::undeclared(name)));
        let bits = keys.iter().map(|key| key.to_bits()).collect();
        let entry = self.axis_by_keys.entry((parameter, bits));
        *entry
            .or_insert_with(|| push(&mut self.moc.axes, Axis { parameter: Some(parameter), keys }))
    }

    fn object(
        &self,
        name: String,
        part: usize,
        parent: &str,
        tint: Keyed<Tint>,
    ) -> Result<Object, Fault> {
        let deformer = self.deformer_by_name.get(parent).copied().filter(|_| !is_canvas(parent));
        if deformer.is_none() && !is_canvas(parent) {
            let problem = format_args!("its parent {parent:?} does not exist");
            return Err(Fault::invalid(format_args!("{name:?}"), problem));
        }
        Ok(Object { name, enabled: true, part: Some(part), deformer, tint })
    }

    /// Takes the points of an object with no parent from canvas pixels to model units.
    fn to_units<'a>(&self, object: &Object, points: impl Iterator<Item = &'a mut Point>) {
        let Canvas { pixels_per_unit, origin, .. } = self.moc.canvas;
        for point in points.filter(|_| object.deformer.is_none()) {
            *point = [0, 1].map(|axis| (point[axis] - origin[axis]) / pixels_per_unit);
        }
    }

    fn add_part(&mut self, name: String, visible: bool) {
        let tint = keyed(self.binding(Vec::new()), vec![Tint::NEUTRAL]);
        let object = Object { name, enabled: true, part: None, deformer: None, tint };
        self.moc.parts.push(Part { object, opacity: f32::from(visible), offscreen: None });
    }

    fn add_deformer(&mut self, part: usize, deformer: objects::Deformer) -> Result<(), Fault> {
        let binding = self.binding(deformer.axes);
        let tints = deformer.opacities.iter().map(|&opacity| Tint { opacity, ..Tint::NEUTRAL });
        let object = self.object(deformer.name, part, &deformer.parent, keyed(binding, tints))?;
        let mut converts_pixels = object.deformer.is_some_and(|up| self.converts_pixels[up]);
        let kind = match deformer.forms {
            DeformerForms::Warp { cells, mut grids } => {
                self.to_units(&object, grids.iter_mut().flatten());
                DeformerKind::Warp { cells, bilinear: false, grid: keyed(binding, grids) }
            }
            DeformerForms::Rotation(mut pivots) => {
                self.to_units(&object, pivots.iter_mut().map(|pivot| &mut pivot.origin));
                for pivot in pivots.iter_mut().filter(|_| !converts_pixels) {
                    pivot.scale /= self.moc.canvas.pixels_per_unit;
                }
                converts_pixels = true;
                DeformerKind::Rotation { base_degrees: 0.0, pivot: keyed(binding, pivots) }
            }
        };
        self.converts_pixels.push(converts_pixels);
        self.deformer_by_name.insert(object.name.clone(), self.moc.deformers.len());
        self.moc.deformers.push(Deformer { object, kind });
        Ok(())
    }

    fn add_mesh(
        &mut self,
        part: usize,
        mut mesh: objects::Mesh,
        mesh_by_name: &HashMap<String, usize>,
        report: &mut Report,
    ) -> Result<(), Fault> {
        const DOUBLE_SIDED: i32 = 0x20;
        let place = format!("mesh {:?}", mesh.name);
        let blend = Blend::from_code(mesh.flags >> 1 & 15).filter(|blend| blend.is_classic());
        let blend = blend.ok_or_else(|| Fault::invalid(&place, "no such blend mode"))?;
        let texture = usize::try_from(mesh.texture).unwrap_or_else(|_| {
            report.warn(&place, "it has no texture; it takes the first");
            0
        });
        let mut masks = Vec::new();
        for name in mesh.masks.split(',').filter(|name| !name.is_empty()) {
            match mesh_by_name.get(name) {
                Some(&mask) => masks.push(mask),
                None => {
                    report.warn(&place, format_args!("there is no mask {name:?}; it is ignored"))
                }
            }
        }

        let binding = self.binding(mesh.axes);
        let tints = mesh.opacities.iter().zip(&mesh.draw_orders).map(|(&opacity, &order)| Tint {
            opacity,
            draw_order: order as f32,
            ..Tint::NEUTRAL
        });
        let object = self.object(mesh.name, part, &mesh.parent, keyed(binding, tints))?;
        self.to_units(&object, mesh.forms.iter_mut().flatten());
        self.moc.groups[0].items.push(Item::Mesh(self.moc.meshes.len()));
        self.moc.meshes.push(Mesh {
            object,
            vertices: keyed(binding, mesh.forms),
            uvs: mesh.uvs,
            indices: mesh.indices,
            texture,
            double_sided: mesh.flags & DOUBLE_SIDED != 0,
            compositing: Compositing { blend, masks, inverted_mask: false },
        });
        Ok(())
    }
}

fn keyed<T>(binding: usize, forms: impl IntoIterator<Item = T>) -> Keyed<T> {
    Keyed { binding, forms: forms.into_iter().collect(), shapes: Vec::new() }
}

/// Returns the new item's index.
fn push<T>(items: &mut Vec<T>, item: T) -> usize {
    items.push(item);
    items.len() - 1
}
