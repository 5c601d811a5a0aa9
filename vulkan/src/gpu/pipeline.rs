//! Graphics pipelines. Viewport, culling and depth state are dynamic, which keeps them few.

use std::sync::Arc;

use ash::vk::{self, BlendFactor as Factor};
use throng_shaders::Spirv;

use super::{Gpu, Owned, SetLayout};
use crate::error::Result;

pub(crate) type PipelineLayout = Owned<vk::PipelineLayout>;

impl PipelineLayout {
    pub(crate) fn of_sets(gpu: &Arc<Gpu>, sets: [&SetLayout; 4]) -> Result<Self> {
        let sets = sets.map(SetLayout::raw);
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets);
        // SAFETY: every device binds four sets.
        Ok(unsafe { Self::new(gpu, gpu.device.create_pipeline_layout(&info, None)?) })
    }
}

/// The stride of a vertex buffer, and each attribute's format and offset.
pub(crate) struct VertexLayout<'a> {
    pub(crate) stride: usize,
    pub(crate) attributes: &'a [(vk::Format, usize)],
}

/// How a premultiplied colour meets the target.
#[derive(Clone, Copy)]
pub(crate) enum Blend {
    Replace,
    Over,
    Multiply,
    /// The shader's second output scales the target.
    DualSource,
    /// Each channel is laid over the target as if it were an alpha.
    Coverage,
}

impl Blend {
    fn state(self) -> vk::PipelineColorBlendAttachmentState {
        let plain = vk::PipelineColorBlendAttachmentState::default();
        let written = plain.color_write_mask(vk::ColorComponentFlags::RGBA);
        let over = [Factor::ONE, Factor::ONE_MINUS_SRC_ALPHA];
        let (color, alpha) = match self {
            Self::Replace => return written,
            Self::Over => (over, over),
            Self::Multiply => ([Factor::DST_COLOR, over[1]], [Factor::ZERO, Factor::ONE]),
            Self::DualSource => {
                ([Factor::ONE, Factor::SRC1_COLOR], [Factor::ONE, Factor::SRC1_ALPHA])
            }
            Self::Coverage => ([Factor::ONE, Factor::ONE_MINUS_SRC_COLOR], over),
        };
        written
            .blend_enable(true)
            .src_color_blend_factor(color[0])
            .dst_color_blend_factor(color[1])
            .src_alpha_blend_factor(alpha[0])
            .dst_alpha_blend_factor(alpha[1])
    }
}

/// The attachments of a pass. An absent one is `UNDEFINED`.
#[derive(Clone, Copy)]
pub(crate) struct Formats {
    pub(crate) color: vk::Format,
    pub(crate) depth: vk::Format,
    pub(crate) stencil: vk::Format,
    pub(crate) samples: vk::SampleCountFlags,
}

#[derive(Clone, Copy)]
pub(crate) struct PipelineDesc<'a> {
    pub(crate) layout: &'a PipelineLayout,
    /// Per vertex, then per instance. Locations count on through both.
    pub(crate) buffers: &'a [VertexLayout<'a>; 2],
    pub(crate) formats: Formats,
    /// The constant and the slope factor.
    pub(crate) depth_bias: [f32; 2],
    /// Specialization constant 0, for shaders that have it.
    pub(crate) constant: u32,
}

const DYNAMIC: [vk::DynamicState; 7] = [
    vk::DynamicState::VIEWPORT,
    vk::DynamicState::SCISSOR,
    vk::DynamicState::CULL_MODE,
    vk::DynamicState::FRONT_FACE,
    vk::DynamicState::DEPTH_TEST_ENABLE,
    vk::DynamicState::DEPTH_WRITE_ENABLE,
    vk::DynamicState::DEPTH_COMPARE_OP,
];

impl PipelineDesc<'_> {
    pub(crate) fn build(
        &self,
        vertex: Spirv,
        fragment: Option<Spirv>,
        blend: Blend,
    ) -> Result<Owned<vk::Pipeline>> {
        let gpu = &self.layout.gpu;
        let mut shaders = vec![Stage::new(gpu, vk::ShaderStageFlags::VERTEX, vertex)?];
        if let Some(fragment) = fragment {
            shaders.push(Stage::new(gpu, vk::ShaderStageFlags::FRAGMENT, fragment)?);
        }
        let (entries, data) =
            ([vk::SpecializationMapEntry::default().size(4)], self.constant.to_ne_bytes());
        let constants = vk::SpecializationInfo::default().map_entries(&entries).data(&data);
        let stages: Vec<_> =
            shaders.iter().map(|stage| stage.info().specialization_info(&constants)).collect();

        let (bindings, attributes) = self.vertex_input();
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&bindings)
            .vertex_attribute_descriptions(&attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport =
            vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let raster = vk::PipelineRasterizationStateCreateInfo::default()
            .line_width(1.0)
            .depth_bias_enable(self.depth_bias != [0.0; 2])
            .depth_bias_constant_factor(self.depth_bias[0])
            .depth_bias_slope_factor(self.depth_bias[1]);
        let multisample = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(self.formats.samples);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default();
        let colors = usize::from(self.formats.color != vk::Format::UNDEFINED);
        let (blends, color_formats) = ([blend.state()], [self.formats.color]);
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends[..colors]);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&DYNAMIC);
        let mut rendering = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&color_formats[..colors])
            .depth_attachment_format(self.formats.depth)
            .stencil_attachment_format(self.formats.stencil);

        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&multisample)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(self.layout.raw())
            .push_next(&mut rendering);
        // SAFETY: all that `info` points at outlives the call, and the formats have been checked.
        unsafe {
            let made =
                gpu.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None);
            Ok(Owned::new(gpu, made.map_err(|(_, result)| result)?[0]))
        }
    }

    fn vertex_input(
        &self,
    ) -> (Vec<vk::VertexInputBindingDescription>, Vec<vk::VertexInputAttributeDescription>) {
        let (mut bindings, mut attributes) = (Vec::new(), Vec::new());
        let rates = [vk::VertexInputRate::VERTEX, vk::VertexInputRate::INSTANCE];
        for ((binding, layout), input_rate) in (0..).zip(self.buffers).zip(rates) {
            let stride = layout.stride as u32;
            bindings.push(vk::VertexInputBindingDescription { binding, stride, input_rate });
            for &(format, offset) in layout.attributes {
                let (location, offset) = (attributes.len() as u32, offset as u32);
                attributes.push(vk::VertexInputAttributeDescription {
                    location,
                    binding,
                    format,
                    offset,
                });
            }
        }
        (bindings, attributes)
    }
}

struct Stage {
    kind: vk::ShaderStageFlags,
    module: Owned<vk::ShaderModule>,
    shader: Spirv,
}

impl Stage {
    fn new(gpu: &Arc<Gpu>, kind: vk::ShaderStageFlags, shader: Spirv) -> Result<Self> {
        let info = vk::ShaderModuleCreateInfo::default().code(shader.words);
        // SAFETY: naga validated the code when it was built.
        let module = unsafe { Owned::new(gpu, gpu.device.create_shader_module(&info, None)?) };
        Ok(Self { kind, module, shader })
    }

    fn info(&self) -> vk::PipelineShaderStageCreateInfo<'_> {
        vk::PipelineShaderStageCreateInfo::default()
            .stage(self.kind)
            .module(self.module.raw())
            .name(self.shader.entry_point)
    }
}
