// Compiles one compute shader for the first Vulkan adapter, and prints what its compiler reports.
//
//   pipeline_statistics FILE.spv
//
// The line has the entry point, the threads in a workgroup, the vector registers, the spilled ones, the bytes of
// workgroup memory and the waves that fit on a SIMD. Those statistics have the names that Mesa's AMD driver gives them.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

enum { MAX_WORDS = 1 << 20, MAX_IDS = 1 << 18, MAX_SETS = 4, MAX_BINDINGS = 32, MAX_STATISTICS = 64, HEADER_WORDS = 5 };

// Numbers from the SPIR-V specification.
enum { OP_ENTRY_POINT = 15, OP_EXECUTION_MODE = 16, OP_TYPE_IMAGE = 25, OP_TYPE_SAMPLER = 26, OP_TYPE_POINTER = 32 };
enum { OP_VARIABLE = 59, OP_DECORATE = 71, MODE_LOCAL_SIZE = 17, DECORATION_BINDING = 33, DECORATION_SET = 34 };
enum { CLASS_UNIFORM_CONSTANT = 0, CLASS_UNIFORM = 2, CLASS_STORAGE_BUFFER = 12, IMAGE_IS_STORAGE = 2 };

#define REQUIRE(condition)                                                 \
    if (!(condition)) {                                                    \
        fprintf(stderr, "pipeline_statistics: failed: %s\n", #condition);  \
        exit(1);                                                           \
    }

struct shader {
    const char *entry_point;
    uint32_t threads;
    VkDescriptorSetLayoutBinding bindings[MAX_SETS][MAX_BINDINGS];
    uint32_t binding_counts[MAX_SETS];
};

// Finds the entry point and the bindings. SPIR-V gives decorations first, then types, then the variables that use them.
static struct shader reflect(const uint32_t *words, size_t word_count) {
    static struct { uint32_t set, binding; VkDescriptorType type; } ids[MAX_IDS];
    REQUIRE(word_count > HEADER_WORDS && words[3] <= MAX_IDS);
    struct shader shader = {0};
    for (const uint32_t *op = words + HEADER_WORDS; op < words + word_count; op += *op >> 16) {
        uint32_t code = *op & 0xffff;
        if (code == OP_ENTRY_POINT) shader.entry_point = (const char *)&op[3];
        if (code == OP_EXECUTION_MODE && op[2] == MODE_LOCAL_SIZE) shader.threads = op[3] * op[4] * op[5];
        if (code == OP_DECORATE && op[2] == DECORATION_SET) ids[op[1]].set = op[3];
        if (code == OP_DECORATE && op[2] == DECORATION_BINDING) ids[op[1]].binding = op[3];
        if (code == OP_TYPE_SAMPLER) ids[op[1]].type = VK_DESCRIPTOR_TYPE_SAMPLER;
        if (code == OP_TYPE_IMAGE) {
            int is_storage = op[7] == IMAGE_IS_STORAGE;
            ids[op[1]].type = is_storage ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
        }
        if (code == OP_TYPE_POINTER) ids[op[1]].type = ids[op[3]].type;
        if (code != OP_VARIABLE) continue;

        VkDescriptorType type = ids[op[1]].type;
        if (op[3] == CLASS_UNIFORM) type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
        else if (op[3] == CLASS_STORAGE_BUFFER) type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
        else if (op[3] != CLASS_UNIFORM_CONSTANT) continue;
        uint32_t set = ids[op[2]].set;
        REQUIRE(set < MAX_SETS && shader.binding_counts[set] < MAX_BINDINGS);
        shader.bindings[set][shader.binding_counts[set]++] =
            (VkDescriptorSetLayoutBinding){ids[op[2]].binding, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    }
    return shader;
}

static VkDevice open_device(void) {
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo instance_info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    VkInstance instance;
    REQUIRE(vkCreateInstance(&instance_info, NULL, &instance) == VK_SUCCESS);
    VkPhysicalDevice adapter;
    uint32_t adapter_count = 1;
    REQUIRE(vkEnumeratePhysicalDevices(instance, &adapter_count, &adapter) >= VK_SUCCESS && adapter_count == 1);

    const float priority = 1;
    const char *extension = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
    VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR statistics = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR, .pipelineExecutableInfo = VK_TRUE};
    VkDeviceCreateInfo device_info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &statistics, .queueCreateInfoCount = 1,
                                      .pQueueCreateInfos = &queue, .enabledExtensionCount = 1,
                                      .ppEnabledExtensionNames = &extension};
    VkDevice device;
    REQUIRE(vkCreateDevice(adapter, &device_info, NULL, &device) == VK_SUCCESS);
    return device;
}

static VkPipeline compile(VkDevice device, const struct shader *shader, const uint32_t *words, size_t word_count) {
    VkDescriptorSetLayout sets[MAX_SETS];
    for (int set = 0; set < MAX_SETS; set++) {
        VkDescriptorSetLayoutCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                .bindingCount = shader->binding_counts[set],
                                                .pBindings = shader->bindings[set]};
        REQUIRE(vkCreateDescriptorSetLayout(device, &info, NULL, &sets[set]) == VK_SUCCESS);
    }
    VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = MAX_SETS,
                                         .pSetLayouts = sets};
    VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                       .codeSize = word_count * sizeof *words, .pCode = words};
    VkComputePipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR,
        .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = shader->entry_point}};
    REQUIRE(vkCreatePipelineLayout(device, &layout, NULL, &info.layout) == VK_SUCCESS);
    REQUIRE(vkCreateShaderModule(device, &module, NULL, &info.stage.module) == VK_SUCCESS);
    VkPipeline pipeline;
    REQUIRE(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline) == VK_SUCCESS);
    return pipeline;
}

static unsigned long statistic(VkDevice device, VkPipeline pipeline, const char *name) {
    PFN_vkGetPipelineExecutableStatisticsKHR get_statistics =
        (PFN_vkGetPipelineExecutableStatisticsKHR)vkGetDeviceProcAddr(device, "vkGetPipelineExecutableStatisticsKHR");
    VkPipelineExecutableInfoKHR executable = {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, .pipeline = pipeline};
    VkPipelineExecutableStatisticKHR all[MAX_STATISTICS];
    uint32_t count = MAX_STATISTICS;
    for (uint32_t index = 0; index < count; index++) {
        all[index] = (VkPipelineExecutableStatisticKHR){VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR};
    }
    REQUIRE(get_statistics(device, &executable, &count, all) == VK_SUCCESS);
    for (uint32_t index = 0; index < count; index++) {
        if (strcmp(all[index].name, name) == 0) return all[index].value.u64;
    }
    fprintf(stderr, "pipeline_statistics: the driver has no statistic called %s\n", name);
    exit(1);
}

int main(int argument_count, char **arguments) {
    static uint32_t words[MAX_WORDS];
    REQUIRE(argument_count == 2);
    FILE *file = fopen(arguments[1], "rb");
    REQUIRE(file);
    size_t word_count = fread(words, sizeof *words, MAX_WORDS, file);
    struct shader shader = reflect(words, word_count);

    VkDevice device = open_device();
    VkPipeline pipeline = compile(device, &shader, words, word_count);
    printf("%s %u", shader.entry_point, shader.threads);
    const char *names[] = {"VGPRs", "Spilled VGPRs", "LDS size", "Subgroups per SIMD"};
    for (size_t index = 0; index < sizeof names / sizeof *names; index++) {
        printf(" %lu", statistic(device, pipeline, names[index]));
    }
    puts("");
}
