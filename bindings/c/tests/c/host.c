#include "host.h"

#define VK(call) CHECK((call) == VK_SUCCESS)
#define INFO(type, ...) {.sType = VK_STRUCTURE_TYPE_##type, __VA_ARGS__}

// The driver and the layer stay loaded, or the leak checker would take their globals for leaks.
int dlclose(void *library) {
    (void)library;
    return 0;
}

// Debian 12's layer leaks a cycle of its own. It reports the Vulkan objects that we leak itself.
const char *__lsan_default_suppressions(void) {
    return "leak:libVkLayer_khronos_validation";
}

static VkBool32 complain(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                         VkDebugUtilsMessageTypeFlagsEXT type,
                         const VkDebugUtilsMessengerCallbackDataEXT *data, void *context) {
    (void)severity, (void)type, (void)context;
    check(false, data->pMessage, HERE);
    return VK_FALSE;
}

static void create_instance(Host *host) {
    const char *layer = "VK_LAYER_KHRONOS_validation",
               *extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    VkApplicationInfo application = INFO(APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3);
    VkInstanceCreateInfo info =
        INFO(INSTANCE_CREATE_INFO, .pApplicationInfo = &application, .enabledLayerCount = 1,
             .ppEnabledLayerNames = &layer, .enabledExtensionCount = 1,
             .ppEnabledExtensionNames = &extension);
    VK(vkCreateInstance(&info, NULL, &host->instance));

    VkDebugUtilsMessengerCreateInfoEXT messenger = INFO(
        DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT, .pfnUserCallback = complain);
    PFN_vkVoidFunction create =
        vkGetInstanceProcAddr(host->instance, "vkCreateDebugUtilsMessengerEXT");
    VK(((PFN_vkCreateDebugUtilsMessengerEXT)create)(host->instance, &messenger, NULL,
                                                    &host->messenger));
}

static void create_device(Host *host) {
    uint32_t count = 1;
    CHECK(vkEnumeratePhysicalDevices(host->instance, &count, &host->adapter) >= 0 && count == 1);
    OK(throng_vulkan_get_features(vkGetInstanceProcAddr, host->instance, host->adapter,
                                  &host->features));
    bool multi_draw = host->features & THRONG_FEATURES_MULTI_DRAW;
    VkPhysicalDeviceFeatures core = {
        .dualSrcBlend = (host->features & THRONG_FEATURES_DUAL_SOURCE_BLEND) != 0,
        .multiDrawIndirect = multi_draw,
        .drawIndirectFirstInstance = multi_draw,
    };
    VkPhysicalDeviceVulkan13Features needed =
        INFO(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .dynamicRendering = VK_TRUE,
             .synchronization2 = VK_TRUE);
    VkDeviceQueueCreateInfo queue =
        INFO(DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &(float){1});
    VkDeviceCreateInfo info = INFO(DEVICE_CREATE_INFO, .pNext = &needed, .pEnabledFeatures = &core,
                                   .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue);
    VK(vkCreateDevice(host->adapter, &info, NULL, &host->device));
    vkGetDeviceQueue(host->device, 0, 0, &host->queue);

    VkCommandPoolCreateInfo pool =
        INFO(COMMAND_POOL_CREATE_INFO, .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT);
    VK(vkCreateCommandPool(host->device, &pool, NULL, &host->pool));
    VkCommandBufferAllocateInfo commands =
        INFO(COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = host->pool, .commandBufferCount = 1);
    VK(vkAllocateCommandBuffers(host->device, &commands, &host->commands));
}

static VkDeviceMemory allocate(Host *host, VkMemoryRequirements needs,
                               VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties has;
    vkGetPhysicalDeviceMemoryProperties(host->adapter, &has);
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) ||
           (has.memoryTypes[type].propertyFlags & flags) != flags)
        type++;
    VkMemoryAllocateInfo info =
        INFO(MEMORY_ALLOCATE_INFO, .allocationSize = needs.size, .memoryTypeIndex = type);
    VkDeviceMemory memory;
    VK(vkAllocateMemory(host->device, &info, NULL, &memory));
    return memory;
}

static Attachment create_attachment(Host *host, VkFormat format, VkImageUsageFlags usage,
                                    VkImageAspectFlags aspect) {
    Attachment it;
    VkMemoryRequirements needs;
    VkImageCreateInfo image = INFO(IMAGE_CREATE_INFO, .imageType = VK_IMAGE_TYPE_2D,
                                   .format = format, .extent = {SIDE, SIDE, 1}, .mipLevels = 1,
                                   .arrayLayers = 1, .samples = 1, .usage = usage);
    VK(vkCreateImage(host->device, &image, NULL, &it.image));
    vkGetImageMemoryRequirements(host->device, it.image, &needs);
    VK(vkBindImageMemory(host->device, it.image, it.memory = allocate(host, needs, 0), 0));
    VkImageViewCreateInfo view =
        INFO(IMAGE_VIEW_CREATE_INFO, .image = it.image, .viewType = VK_IMAGE_VIEW_TYPE_2D,
             .format = format, .subresourceRange = {aspect, 0, 1, 0, 1});
    VK(vkCreateImageView(host->device, &view, NULL, &it.view));
    return it;
}

Host host_create(void) {
    Host host;
    create_instance(&host);
    create_device(&host);
    host.color = create_attachment(
        &host, HOST_COLOR, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
        VK_IMAGE_ASPECT_COLOR_BIT);
    host.depth = create_attachment(&host, HOST_DEPTH, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
                                   VK_IMAGE_ASPECT_DEPTH_BIT);

    VkMemoryRequirements needs;
    VkBufferCreateInfo buffer =
        INFO(BUFFER_CREATE_INFO, .size = PICTURE_BYTES, .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    VK(vkCreateBuffer(host.device, &buffer, NULL, &host.readback));
    vkGetBufferMemoryRequirements(host.device, host.readback, &needs);
    host.readback_memory = allocate(
        &host, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    VK(vkBindBufferMemory(host.device, host.readback, host.readback_memory, 0));
    return host;
}

void host_destroy(Host *host) {
    const Attachment attachments[] = {host->color, host->depth};
    for (size_t n = 0; n < LENGTH(attachments); n++) {
        vkDestroyImageView(host->device, attachments[n].view, NULL);
        vkDestroyImage(host->device, attachments[n].image, NULL);
        vkFreeMemory(host->device, attachments[n].memory, NULL);
    }
    vkDestroyBuffer(host->device, host->readback, NULL);
    vkFreeMemory(host->device, host->readback_memory, NULL);
    vkDestroyCommandPool(host->device, host->pool, NULL);
    vkDestroyDevice(host->device, NULL);
    PFN_vkVoidFunction destroy =
        vkGetInstanceProcAddr(host->instance, "vkDestroyDebugUtilsMessengerEXT");
    ((PFN_vkDestroyDebugUtilsMessengerEXT)destroy)(host->instance, host->messenger, NULL);
    vkDestroyInstance(host->instance, NULL);
}

// Both images are in the general layout whenever they are used.
static void barrier(Host *host, VkImage image, VkImageAspectFlags aspect, VkImageLayout from) {
    VkImageMemoryBarrier barrier =
        INFO(IMAGE_MEMORY_BARRIER, .image = image, .subresourceRange = {aspect, 0, 1, 0, 1},
             .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
             .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
             .oldLayout = from, .newLayout = VK_IMAGE_LAYOUT_GENERAL);
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    vkCmdPipelineBarrier(host->commands, all, all, 0, 0, NULL, 0, NULL, 1, &barrier);
}

void host_begin_frame(Host *host) {
    VkCommandBufferBeginInfo info =
        INFO(COMMAND_BUFFER_BEGIN_INFO, .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
    VK(vkBeginCommandBuffer(host->commands, &info));
}

void host_begin_pass(Host *host) {
    barrier(host, host->color.image, VK_IMAGE_ASPECT_COLOR_BIT, VK_IMAGE_LAYOUT_UNDEFINED);
    barrier(host, host->depth.image, VK_IMAGE_ASPECT_DEPTH_BIT, VK_IMAGE_LAYOUT_UNDEFINED);
    VkRenderingAttachmentInfo color =
        INFO(RENDERING_ATTACHMENT_INFO, .imageView = host->color.view,
             .imageLayout = VK_IMAGE_LAYOUT_GENERAL, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR);
    VkRenderingAttachmentInfo depth = color;
    depth.imageView = host->depth.view;
    depth.clearValue.depthStencil.depth = 1;
    VkRenderingInfo info =
        INFO(RENDERING_INFO, .renderArea = {{0, 0}, {SIDE, SIDE}}, .layerCount = 1,
             .colorAttachmentCount = 1, .pColorAttachments = &color, .pDepthAttachment = &depth);
    vkCmdBeginRendering(host->commands, &info);
}

void host_finish(Host *host, uint8_t pixels[PICTURE_BYTES]) {
    vkCmdEndRendering(host->commands);
    barrier(host, host->color.image, VK_IMAGE_ASPECT_COLOR_BIT, VK_IMAGE_LAYOUT_GENERAL);
    VkBufferImageCopy region = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                .imageExtent = {SIDE, SIDE, 1}};
    vkCmdCopyImageToBuffer(host->commands, host->color.image, VK_IMAGE_LAYOUT_GENERAL,
                           host->readback, 1, &region);
    VkMemoryBarrier to_host = INFO(MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                   .dstAccessMask = VK_ACCESS_HOST_READ_BIT);
    vkCmdPipelineBarrier(host->commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                         0, 1, &to_host, 0, NULL, 0, NULL);
    VK(vkEndCommandBuffer(host->commands));

    VkSubmitInfo submission =
        INFO(SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &host->commands);
    VK(vkQueueSubmit(host->queue, 1, &submission, VK_NULL_HANDLE));
    VK(vkQueueWaitIdle(host->queue));
    void *mapped;
    VK(vkMapMemory(host->device, host->readback_memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    memcpy(pixels, mapped, PICTURE_BYTES);
    vkUnmapMemory(host->device, host->readback_memory);
}
