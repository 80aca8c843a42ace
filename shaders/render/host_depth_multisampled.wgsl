// A host's depth buffer, with several samples a pixel.

@group(2) @binding(1) var host_depth: texture_depth_multisampled_2d;
