// A Vulkan engine in miniature, under the validation layer. Any message fails the tests.
#pragma once
#include "check.h"

#include <vulkan/vulkan.h>

enum { SIDE = 96, PICTURE_BYTES = 4 * SIDE * SIDE };

typedef struct {
    VkImage image;
    VkImageView view;
    VkDeviceMemory memory;
} Attachment;

typedef struct {
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    VkPhysicalDevice adapter;
    ThrongFeatures features;
    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands;
    Attachment color, depth;
    VkBuffer readback;
    VkDeviceMemory readback_memory;
} Host;

#define HOST_COLOR VK_FORMAT_R8G8B8A8_SRGB
#define HOST_DEPTH VK_FORMAT_D32_SFLOAT

Host host_create(void);
void host_destroy(Host *host);
void host_begin_frame(Host *host);
// It clears to transparent black.
void host_begin_pass(Host *host);
// Ends the pass, submits the frame and waits for it.
void host_finish(Host *host, uint8_t pixels[PICTURE_BYTES]);
