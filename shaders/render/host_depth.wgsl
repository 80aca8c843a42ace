// A host's depth buffer, with one sample a pixel.

@group(2) @binding(1) var host_depth: texture_depth_2d;
