// A Vulkan driver that passes every call on to a real one, and lets a test change what the program sees.
//
//   PROXY_DRIVER           the real driver's library
//   PROXY_LOSE_AFTER=N     the device is lost once N submissions have been made, and the wait for the last one fails
//   PROXY_DISCRETE=1       the adapter says that it is a discrete GPU
//   PROXY_STORAGE_IMAGES=N the adapter says that a stage may have only N storage images
//   PROXY_SHADER_FOLDER    each shader's SPIR-V is saved there

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

// The real driver's functions.
static struct {
    PFN_vkGetDeviceProcAddr vkGetDeviceProcAddr;
    PFN_vkGetPhysicalDeviceProperties vkGetPhysicalDeviceProperties;
    PFN_vkGetPhysicalDeviceProperties2 vkGetPhysicalDeviceProperties2;
    PFN_vkQueueSubmit vkQueueSubmit;
    PFN_vkWaitSemaphores vkWaitSemaphores;
    PFN_vkCreateShaderModule vkCreateShaderModule;
} real;

static long submissions;

static void *driver_symbol(const char *name) {
    void *library = dlopen(getenv("PROXY_DRIVER"), RTLD_NOW);
    if (!library) {
        fprintf(stderr, "proxy driver: %s\n", dlerror());
        abort();
    }
    return dlsym(library, name);
}

static int is_lost(void) {
    const char *limit = getenv("PROXY_LOSE_AFTER");
    return limit && submissions >= atol(limit);
}

static VkResult proxy_vkQueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *infos, VkFence fence) {
    if (is_lost()) return VK_ERROR_DEVICE_LOST;
    submissions++;
    return real.vkQueueSubmit(queue, count, infos, fence);
}

static VkResult proxy_vkWaitSemaphores(VkDevice device, const VkSemaphoreWaitInfo *info, uint64_t timeout) {
    // The real work must be over before the program frees what it uses.
    VkResult result = real.vkWaitSemaphores(device, info, timeout);
    return is_lost() ? VK_ERROR_DEVICE_LOST : result;
}

static void change_properties(VkPhysicalDeviceProperties *properties) {
    const char *storage_images = getenv("PROXY_STORAGE_IMAGES");
    if (storage_images) properties->limits.maxPerStageDescriptorStorageImages = atoi(storage_images);
    if (getenv("PROXY_DISCRETE")) properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
}

static void proxy_vkGetPhysicalDeviceProperties(VkPhysicalDevice adapter, VkPhysicalDeviceProperties *properties) {
    real.vkGetPhysicalDeviceProperties(adapter, properties);
    change_properties(properties);
}

static void proxy_vkGetPhysicalDeviceProperties2(VkPhysicalDevice adapter, VkPhysicalDeviceProperties2 *properties) {
    real.vkGetPhysicalDeviceProperties2(adapter, properties);
    change_properties(&properties->properties);
}

static VkResult proxy_vkCreateShaderModule(VkDevice device, const VkShaderModuleCreateInfo *info,
                                           const VkAllocationCallbacks *allocator, VkShaderModule *module) {
    static int count;
    const char *folder = getenv("PROXY_SHADER_FOLDER");
    if (folder) {
        char path[4096];
        snprintf(path, sizeof path, "%s/%03d.spv", folder, count++);
        FILE *file = fopen(path, "wb");
        if (!file || fwrite(info->pCode, info->codeSize, 1, file) != 1 || fclose(file)) return VK_ERROR_UNKNOWN;
    }
    return real.vkCreateShaderModule(device, info, allocator, module);
}

static PFN_vkVoidFunction intercept(const char *name, PFN_vkVoidFunction found);

static PFN_vkVoidFunction proxy_vkGetDeviceProcAddr(VkDevice device, const char *name) {
    return intercept(name, real.vkGetDeviceProcAddr(device, name));
}

#define INTERCEPT(function)                           \
    if (found && strcmp(name, #function) == 0) {      \
        real.function = (PFN_##function)found;        \
        return (PFN_vkVoidFunction)proxy_##function;  \
    }

static PFN_vkVoidFunction intercept(const char *name, PFN_vkVoidFunction found) {
    INTERCEPT(vkGetDeviceProcAddr)
    INTERCEPT(vkGetPhysicalDeviceProperties)
    INTERCEPT(vkGetPhysicalDeviceProperties2)
    INTERCEPT(vkQueueSubmit)
    INTERCEPT(vkWaitSemaphores)
    INTERCEPT(vkCreateShaderModule)
    return found;
}

// The two functions by which the Vulkan loader talks to a driver.

VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
    VkResult (*negotiate)(uint32_t *) = driver_symbol("vk_icdNegotiateLoaderICDInterfaceVersion");
    return negotiate(version);
}

PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *name) {
    PFN_vkGetInstanceProcAddr find = (PFN_vkGetInstanceProcAddr)driver_symbol("vk_icdGetInstanceProcAddr");
    return intercept(name, find(instance, name));
}
