//! Writes bindings, keyforms and blend shapes.

use super::{
    Writer,
    tables::{Table, row},
};
use crate::write::moc::{Form, Keyed, Shape};

/// Where an object's first keyform went, and its colours.
pub(super) struct Written {
    pub(super) first: usize,
    pub(super) colors: usize,
}

impl Writer<'_> {
    pub(super) fn binding(&mut self, keyed: &Keyed) -> usize {
        let find = |axis| self.axes.iter().position(|&other| other == axis);
        let axes: Vec<usize> = keyed.axes.iter().filter_map(find).collect();
        self.bindings.iter().position(|other| *other == axes).unwrap_or_else(|| {
            self.bindings.push(axes.clone());
            row!(
                self.tables,
                Table::Binding,
                self.tables.list(Table::BindingAxis, axes.clone()),
                axes.len()
            )
        })
    }

    /// Writes the keyforms and blend shapes of the object in row `target` of its own table.
    pub(super) fn keyforms(&mut self, table: Table, target: usize, keyed: &Keyed) -> Written {
        let written =
            Written { first: self.tables.count(table), colors: self.tables.count(Table::Multiply) };
        keyed.forms.iter().for_each(|form| self.form(table, form, None));
        self.shapes(table, target, &keyed.shapes);
        written
    }

    /// A part's keyforms point to those of its layer, which start at `layer_forms`.
    pub(super) fn part_keyforms(
        &mut self,
        part: usize,
        keyed: &Keyed,
        layer_forms: Option<usize>,
    ) -> usize {
        let first = self.tables.count(Table::PartForm);
        for (index, form) in keyed.forms.iter().enumerate() {
            self.form(Table::PartForm, form, layer_forms.map(|first| first + index));
        }
        self.shapes(Table::PartForm, part, &keyed.shapes);
        first
    }

    fn form(&mut self, table: Table, form: &Form, layer_form: Option<usize>) {
        let &Form { opacity, draw_order, degrees, scale, reflect: [reflect_x, reflect_y], .. } =
            form;
        let tables = &mut self.tables;
        let [colors, _] = [(Table::Multiply, form.multiply), (Table::Screen, form.screen)]
            .map(|(table, [r, g, b])| row!(tables, table, r, g, b));
        let mut positions = || {
            let mut coordinates = form.points.concat();
            coordinates.resize(coordinates.len().next_multiple_of(16), 0.0);
            tables.list(Table::Position, coordinates)
        };
        match table {
            Table::WarpForm => row!(tables, table, opacity, positions(), colors, colors),
            Table::MeshForm => {
                row!(tables, table, opacity, draw_order, positions(), colors, colors)
            }
            Table::RotationForm => {
                let [x, y] = form.points[0];
                row!(
                    tables, table, opacity, degrees, x, y, scale, reflect_x, reflect_y, colors,
                    colors
                )
            }
            Table::PartForm => row!(tables, table, draw_order, layer_form),
            Table::OffscreenForm => row!(tables, table, opacity, colors, colors),
            _ => row!(tables, table, opacity),
        };
    }

    fn shapes(&mut self, forms: Table, target: usize, shapes: &[Shape]) {
        let (targets, since_version) = match forms {
            Table::WarpForm => (Table::WarpShapes, 4),
            Table::MeshForm => (Table::MeshShapes, 4),
            Table::RotationForm => (Table::RotationShapes, 5),
            Table::PartForm => (Table::PartShapes, 5),
            Table::OffscreenForm => (Table::OffscreenShapes, 6),
            _ => (Table::GlueShapes, 5),
        };
        if !shapes.is_empty() && self.version >= since_version {
            row!(self.tables, targets, target, self.tables.count(Table::Shape), shapes.len());
            shapes.iter().for_each(|shape| self.shape(forms, shape));
        }
    }

    fn shape(&mut self, forms: Table, shape: &Shape) {
        let axis = self.shape_axes.iter().position(|&other| other == (&shape.axis, shape.base_key));
        let (first, first_limit) = (self.tables.count(forms), self.tables.count(Table::ShapeLimit));
        row!(
            self.tables,
            Table::Shape,
            axis,
            first,
            shape.deltas.len(),
            first_limit,
            shape.limits.len()
        );
        shape.deltas.iter().for_each(|delta| self.form(forms, delta, None));

        let tables = &mut self.tables;
        for limit in &shape.limits {
            let (parameter, keys) = (limit.axis.parameter, &limit.axis.keys);
            let row =
                row!(tables, Table::Limit, parameter, tables.count(Table::LimitPoint), keys.len());
            row!(tables, Table::ShapeLimit, row);
            for (&key, &weight) in keys.iter().zip(&limit.weights) {
                row!(tables, Table::LimitPoint, key, weight);
            }
        }
    }
}
