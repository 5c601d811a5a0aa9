//! The viewer's own pipeline, which draws a [`Sketch`](crate::view::sketch::Sketch)'s shapes.

use std::{mem::offset_of, sync::Arc};

use anyhow::Result;
use throng_vulkan::{
    TargetDesc,
    ash::{
        self,
        vk::{self, BlendFactor, Format, ShaderStageFlags as Stage},
    },
};

use super::{device::Device, resources::Owned};
use crate::view::sketch::Shape;

const SHADER: &[u32] = &include!(concat!(env!("OUT_DIR"), "/overlay.rs"));
const ATTRIBUTES: [(Format, usize); 4] = [
    (Format::R32G32B32A32_SFLOAT, offset_of!(Shape, ends)),
    (Format::R32G32B32A32_SFLOAT, offset_of!(Shape, color)),
    (Format::R32G32B32A32_UINT, offset_of!(Shape, bitmap)),
    (Format::R32_SFLOAT, offset_of!(Shape, radius)),
];

pub(super) struct Overlay {
    pipeline: Owned<vk::Pipeline>,
    layout: Owned<vk::PipelineLayout>,
    device: Arc<Device>,
}

impl Overlay {
    pub(super) fn new(device: &Arc<Device>, target: &TargetDesc) -> Result<Self> {
        let size = [vk::PushConstantRange::default().stage_flags(Stage::VERTEX).size(8)];
        let layout = vk::PipelineLayoutCreateInfo::default().push_constant_ranges(&size);
        let module = vk::ShaderModuleCreateInfo::default().code(SHADER);
        // SAFETY: each object is new, and made from the live ones before it.
        unsafe {
            let layout = device.raw.create_pipeline_layout(&layout, None)?;
            let layout = Owned::new(device, layout, ash::Device::destroy_pipeline_layout);
            let module = device.raw.create_shader_module(&module, None)?;
            let module = Owned::new(device, module, ash::Device::destroy_shader_module);
            let pipeline = pipeline(&device.raw, target, *layout, *module)?;
            let pipeline = Owned::new(device, pipeline, ash::Device::destroy_pipeline);
            Ok(Self { pipeline, layout, device: device.clone() })
        }
    }

    /// # Safety
    /// `commands` is inside a pass of the target and of this extent, and `shapes` holds `count`.
    pub(super) unsafe fn draw(
        &self,
        commands: vk::CommandBuffer,
        extent: vk::Extent2D,
        shapes: vk::Buffer,
        count: usize,
    ) {
        let (device, size) = (&self.device.raw, [extent.width as f32, extent.height as f32]);
        let viewport = vk::Viewport::default().width(size[0]).height(size[1]).max_depth(1.0);
        // SAFETY: passed on to the caller.
        unsafe {
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, *self.pipeline);
            device.cmd_set_viewport(commands, 0, &[viewport]);
            device.cmd_set_scissor(commands, 0, &[extent.into()]);
            device.cmd_push_constants(
                commands,
                *self.layout,
                Stage::VERTEX,
                0,
                bytemuck::bytes_of(&size),
            );
            device.cmd_bind_vertex_buffers(commands, 0, &[shapes], &[0]);
            device.cmd_draw(commands, 4, count as u32, 0, 0);
        }
    }
}

/// # Safety
/// The handles are of this device.
unsafe fn pipeline(
    device: &ash::Device,
    target: &TargetDesc,
    layout: vk::PipelineLayout,
    module: vk::ShaderModule,
) -> Result<vk::Pipeline> {
    let shader = vk::PipelineShaderStageCreateInfo::default().module(module);
    let shaders = [
        shader.stage(Stage::VERTEX).name(c"vertex"),
        shader.stage(Stage::FRAGMENT).name(c"fragment"),
    ];
    let bindings = [vk::VertexInputBindingDescription::default()
        .stride(size_of::<Shape>() as u32)
        .input_rate(vk::VertexInputRate::INSTANCE)];
    let attributes = Vec::from_iter((0..).zip(ATTRIBUTES).map(|(location, (format, offset))| {
        vk::VertexInputAttributeDescription { location, binding: 0, format, offset: offset as u32 }
    }));
    let input = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(&bindings)
        .vertex_attribute_descriptions(&attributes);
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
        .topology(vk::PrimitiveTopology::TRIANGLE_STRIP);
    let viewport =
        vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
    let dynamic = vk::PipelineDynamicStateCreateInfo::default()
        .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
    let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let samples =
        vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(target.samples);
    let no_depth_test = vk::PipelineDepthStencilStateCreateInfo::default();
    let over = [vk::PipelineColorBlendAttachmentState::default()
        .blend_enable(true)
        .src_color_blend_factor(BlendFactor::ONE)
        .dst_color_blend_factor(BlendFactor::ONE_MINUS_SRC_ALPHA)
        .dst_alpha_blend_factor(BlendFactor::ONE)
        .color_write_mask(vk::ColorComponentFlags::RGBA)];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&over);
    let color = [target.color];
    let mut formats = vk::PipelineRenderingCreateInfo::default()
        .color_attachment_formats(&color)
        .depth_attachment_format(target.depth);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .layout(layout)
        .stages(&shaders)
        .vertex_input_state(&input)
        .input_assembly_state(&assembly)
        .viewport_state(&viewport)
        .dynamic_state(&dynamic)
        .rasterization_state(&raster)
        .multisample_state(&samples)
        .depth_stencil_state(&no_depth_test)
        .color_blend_state(&blend)
        .push_next(&mut formats);
    // SAFETY: passed on to the caller.
    let made =
        unsafe { device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) };
    Ok(made.map_err(|(_, result)| result)?[0])
}
