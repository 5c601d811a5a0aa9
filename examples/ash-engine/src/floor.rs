//! The engine's own drawing: a chequered floor.

use anyhow::Result;
use throng_vulkan::ash::{
    self,
    vk::{self, ShaderStageFlags as Stage},
};

use crate::{
    canvas::{COLOR, DEPTH, EXTENT},
    device::Device,
};

pub(crate) struct Floor<'a> {
    device: &'a ash::Device,
    layout: vk::PipelineLayout,
    pipeline: vk::Pipeline,
}

impl<'a> Floor<'a> {
    pub(crate) fn new(Device { raw: device, .. }: &'a Device) -> Result<Self> {
        let code: &[u32] = &include!(concat!(env!("OUT_DIR"), "/floor.rs"));
        let matrix = [vk::PushConstantRange::default().stage_flags(Stage::VERTEX).size(64)];
        // SAFETY: all that the infos point at outlives the calls.
        unsafe {
            let layout = device.create_pipeline_layout(
                &vk::PipelineLayoutCreateInfo::default().push_constant_ranges(&matrix),
                None,
            )?;
            let module = device
                .create_shader_module(&vk::ShaderModuleCreateInfo::default().code(code), None)?;
            let pipeline = pipeline(device, layout, module);
            device.destroy_shader_module(module, None);
            Ok(Self { device, layout, pipeline: pipeline? })
        }
    }

    /// Binds all that it needs, so it does not matter what was drawn before.
    ///
    /// # Safety
    /// `commands` must be inside the canvas's pass.
    pub(crate) unsafe fn draw(&self, commands: vk::CommandBuffer, clip_from_world: &[f32; 16]) {
        // SAFETY: passed on to the caller.
        unsafe {
            self.device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, self.pipeline);
            self.device.cmd_push_constants(
                commands,
                self.layout,
                Stage::VERTEX,
                0,
                bytemuck::bytes_of(clip_from_world),
            );
            self.device.cmd_draw(commands, 4, 1, 0, 0);
        }
    }
}

impl Drop for Floor<'_> {
    fn drop(&mut self) {
        // SAFETY: the device is idle.
        unsafe {
            self.device.destroy_pipeline(self.pipeline, None);
            self.device.destroy_pipeline_layout(self.layout, None);
        }
    }
}

unsafe fn pipeline(
    device: &ash::Device,
    layout: vk::PipelineLayout,
    module: vk::ShaderModule,
) -> Result<vk::Pipeline> {
    let stages =
        [(Stage::VERTEX, c"vertex"), (Stage::FRAGMENT, c"fragment")].map(|(stage, name)| {
            vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(name)
        });
    let no_input = vk::PipelineVertexInputStateCreateInfo::default();
    let strip = vk::PipelineInputAssemblyStateCreateInfo::default()
        .topology(vk::PrimitiveTopology::TRIANGLE_STRIP);
    let viewports = [vk::Viewport::default()
        .width(EXTENT.width as f32)
        .height(EXTENT.height as f32)
        .max_depth(1.0)];
    let scissors = [EXTENT.into()];
    let viewport =
        vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
    let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let one_sample = vk::PipelineMultisampleStateCreateInfo::default()
        .rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(true)
        .depth_write_enable(true);
    let depth = depth.depth_compare_op(vk::CompareOp::GREATER);
    let opaque = [vk::PipelineColorBlendAttachmentState::default()
        .color_write_mask(vk::ColorComponentFlags::RGBA)];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&opaque);
    let mut formats = vk::PipelineRenderingCreateInfo::default()
        .color_attachment_formats(&[COLOR])
        .depth_attachment_format(DEPTH);

    let info = vk::GraphicsPipelineCreateInfo::default()
        .layout(layout)
        .stages(&stages)
        .push_next(&mut formats);
    let info =
        info.vertex_input_state(&no_input).input_assembly_state(&strip).viewport_state(&viewport);
    let info = info.rasterization_state(&raster).multisample_state(&one_sample);
    let info = info.depth_stencil_state(&depth).color_blend_state(&blend);
    // SAFETY: the caller's handles are of this device.
    let made =
        unsafe { device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) };
    Ok(made.map_err(|(_, result)| result)?[0])
}
