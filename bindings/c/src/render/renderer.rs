//! The renderer on a host's device.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use throng_vulkan::{Frame, FrameStats, Phase, Renderer, Target};

use super::{
    device::*,
    options::ThrongRendererOptions,
    residents::Residents,
    scene::{Scene, ThrongContent, ThrongRenderStats},
    target::{ThrongTarget, ThrongTargetOptions},
    view::ThrongView,
};
use crate::{
    boundary::{
        prelude::*,
        table::{Kind, Table},
    },
    model::ThrongModel,
};

/// Draws crowds inside the host's frame. It records into the host's command buffers, and never
/// submits or waits.
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct ThrongRenderer {
    pub id: u64,
}

pub(crate) static RENDERERS: Table<Hosted> = Table::new(Kind::Renderer);

/// The id of the next target of any renderer.
static NEXT_TARGET: AtomicU64 = AtomicU64::new(1);

pub(crate) struct Hosted {
    /// The prepared frame and its number of views. It really borrows from `renderer`.
    frame: Option<(Frame<'static>, usize)>,
    /// Never shared. Unlike a box, it lets the frame's borrow stand while this struct is changed.
    renderer: Arc<Renderer>,
    targets: Vec<(ThrongTarget, Target)>,
    residents: Residents,
    stats: FrameStats,
}

impl Hosted {
    /// The only way to change the renderer, and it ends the frame's borrow.
    fn edit(&mut self) -> &mut Renderer {
        self.frame = None;
        Arc::get_mut(&mut self.renderer).expect("the renderer is never shared")
    }

    fn unload_departed(&mut self) -> &mut Renderer {
        let departed: Vec<_> = self.residents.departed().collect();
        let renderer = self.edit();
        departed.into_iter().for_each(|model| renderer.unload(model));
        renderer
    }
}

/// Makes a renderer with no target yet. `instance` was made for Vulkan 1.3 or later, and `device`
/// from its `physical_device`, with `dynamicRendering`, `synchronization2` and the options'
/// features. The host keeps them, and they outlive the renderer. `options` may be null. The caller
/// destroys `*renderer`.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_renderer_create(
    loader: ThrongVulkanLoader,
    instance: *mut VkInstance_T,
    physical_device: *mut VkPhysicalDevice_T,
    device: *mut VkDevice_T,
    options: In<ThrongRendererOptions>,
    renderer: Out<ThrongRenderer>,
) -> ThrongStatus {
    renderer.answer(|| {
        let options = options.options()?.checked()?;
        let physical_device = handle(physical_device, "VkPhysicalDevice")?;
        // SAFETY: the header makes the host promise what these ask, here and for the destruction.
        let renderer = Arc::new(unsafe {
            let instance = load_instance(loader, instance)?;
            Renderer::new(&instance, physical_device, &load_device(&instance, device)?, &options)?
        });
        let (targets, residents, stats) = Default::default();
        let hosted = Hosted { frame: None, renderer, targets, residents, stats };
        Ok(ThrongRenderer { id: RENDERERS.insert(hosted)? })
    })
}

/// Frees the renderer, its targets and all that it has on the device. Every frame that it prepared
/// must have finished.
/// Threads: changes `renderer`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_renderer_destroy(renderer: ThrongRenderer) -> ThrongStatus {
    guard(|| RENDERERS.remove(renderer.id).map(drop))
}

/// Builds the pipelines for a kind of pass, which takes a while. A repeat gives the same target,
/// which lasts as long as the renderer.
/// Threads: changes `renderer`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_renderer_add_target(
    renderer: ThrongRenderer,
    options: In<ThrongTargetOptions>,
    target: Out<ThrongTarget>,
) -> ThrongStatus {
    target.answer(|| {
        let (desc, mut hosted) = (options.options()?.checked()?, RENDERERS.write(renderer.id)?);
        let target = hosted.edit().add_target(&desc)?;
        let known = hosted.targets.iter().find(|known| known.1 == target).map(|known| known.0);
        Ok(known.unwrap_or_else(|| {
            let handle = ThrongTarget { id: NEXT_TARGET.fetch_add(1, Ordering::Relaxed) };
            hosted.targets.push((handle, target));
            handle
        }))
    })
}

/// Queues a model for upload ahead of its first avatar. A frame does so for any that it meets. It
/// stays on the device until it is unloaded, or as `throng_model_destroy` says.
/// Threads: changes `renderer`, and reads `model`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_renderer_load(
    renderer: ThrongRenderer,
    model: ThrongModel,
) -> ThrongStatus {
    guard(|| {
        let (model, mut hosted) = (model.get()?, RENDERERS.write(renderer.id)?);
        hosted.residents.note(&model);
        Ok(match &model.of {
            Either::Vrm(model) => hosted.unload_departed().load_vrm(&model.core),
            Either::Live2d(model) => hosted.unload_departed().load_live2d(&model.core),
        }?)
    })
}

/// Tells whether all of a model has been uploaded, so that its avatars are drawn.
/// Threads: reads `renderer` and `model`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_renderer_is_ready(
    renderer: ThrongRenderer,
    model: ThrongModel,
    ready: Out<bool>,
) -> ThrongStatus {
    ready.answer(|| Ok(RENDERERS.read(renderer.id)?.renderer.is_ready(model.get()?.id())))
}

/// Frees what the device holds of a model, once the frames in flight have finished.
/// Threads: changes `renderer`, and reads `model`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_renderer_unload(
    renderer: ThrongRenderer,
    model: ThrongModel,
) -> ThrongStatus {
    guard(|| {
        let model = model.get()?.id();
        RENDERERS.write(renderer.id).map(|mut hosted| hosted.edit().unload(model))
    })
}

/// Frees at once all but the loaded models. Every frame that was prepared must have finished.
/// Threads: changes `renderer`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_renderer_trim(renderer: ThrongRenderer) -> ThrongStatus {
    guard(|| {
        let mut hosted = RENDERERS.write(renderer.id)?;
        // SAFETY: the header makes the host promise that.
        unsafe { hosted.unload_departed().trim() };
        Ok(())
    })
}

/// Plans a frame of `content_count` contents in `view_count` views, and records all that comes
/// before the host's passes. It copies what it needs, so the crowds may change as soon as it
/// returns. The frame can be drawn until the next call that changes the renderer.
///
/// `commands` is recording, outside any pass. Unless the call fails, which records nothing, the
/// host submits it to the same graphics queue as all earlier frames, and after them. The frame that
/// was prepared `frames_in_flight` frames ago has finished.
/// Threads: changes `renderer` and `commands`, and reads the crowds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_renderer_prepare(
    renderer: ThrongRenderer,
    commands: *mut VkCommandBuffer_T,
    contents: *const ThrongContent,
    content_count: usize,
    views: *const ThrongView,
    view_count: usize,
) -> ThrongStatus {
    guard(|| {
        let mut hosted = RENDERERS.write(renderer.id)?;
        // A host that overlooks a failure must not get to draw the last frame again.
        hosted.frame = None;
        let commands = handle(commands, "VkCommandBuffer")?;
        // SAFETY: the header asks for that many of each.
        let scene = unsafe { Scene::new(contents, content_count, views, view_count)? };
        let views =
            scene.views(|target| Some(hosted.targets.iter().find(|it| it.0 == target)?.1))?;
        scene.models().for_each(|model| hosted.residents.note(model));
        // SAFETY: the header makes the host promise what `prepare` asks. The frame borrows from the
        // renderer alone, which does not move, and `edit` ends that borrow before any change.
        let frame = unsafe {
            let frame = hosted.unload_departed().prepare(commands, &scene.contents()?, &views)?;
            std::mem::transmute::<Frame<'_>, Frame<'static>>(frame)
        };
        (hosted.frame, hosted.stats) = (Some((frame, views.len())), frame.stats());
        Ok(())
    })
}

/// One of the two parts of a view. The host draws its own opaque things before the second.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ThrongPhase(u32);

impl ThrongPhase {
    /// Opaque and cut-out VRM materials. For a target without colour, all that casts a shadow.
    pub const OPAQUE: Self = Self(0);
    /// Blended VRM materials, and Live2D.
    pub const TRANSPARENT: Self = Self(1);
}

/// Records one phase of the view at that position in the prepared frame. It leaves its own
/// pipeline, descriptor sets, buffers, viewport and scissor bound.
///
/// `commands` is recording inside a dynamic-rendering pass that matches the view's target and holds
/// its area. It runs after the commands of this frame's preparation, on the same queue, and before
/// those of the next.
/// Threads: reads `renderer`, and changes `commands`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_renderer_draw(
    renderer: ThrongRenderer,
    commands: *mut VkCommandBuffer_T,
    view: usize,
    phase: ThrongPhase,
) -> ThrongStatus {
    guard(|| {
        let (commands, hosted) =
            (handle(commands, "VkCommandBuffer")?, RENDERERS.read(renderer.id)?);
        let phase = match phase {
            ThrongPhase::OPAQUE => Phase::Opaque,
            ThrongPhase::TRANSPARENT => Phase::Transparent,
            other => return Err(Failure::unknown(other)),
        };
        match &hosted.frame {
            // SAFETY: the header makes the host promise what `draw` asks.
            Some((frame, views)) if view < *views => unsafe { frame.draw(commands, view, phase) },
            Some(_) => return Err(Failure::invalid(format_args!("the frame has no view {view}"))),
            None => return Err(Failure::invalid("no frame was prepared since the last change")),
        }
        Ok(())
    })
}

/// Fills `stats`, of `size` bytes.
/// Threads: reads `renderer`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_renderer_get_stats(
    renderer: ThrongRenderer,
    stats: Fill<ThrongRenderStats>,
    size: Size,
) -> ThrongStatus {
    stats.answer(size, || {
        let hosted = RENDERERS.read(renderer.id)?;
        Ok(ThrongRenderStats::new(&hosted.renderer, hosted.stats))
    })
}
