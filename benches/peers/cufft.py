"""Times cuFFT's batched 2D inverse complex FFT (f32) through PyTorch, and checks the result.

Usage: cufft.py BATCH SIZE...    It prints size,batch,ms,max_error, as vkfft.cpp does.

The repeats are captured in a CUDA graph, so that Python's own time is not counted. They are unscaled, as ours are.
PyTorch has no transform in place, so this one writes to a second buffer.
"""

import math
import statistics
import sys
import time

import torch

SAMPLE_MS = 50
MAX_REPEATS = 1000
SAMPLES = 9
MAX_ERROR = 1e-3


def transform(grids):
    return torch.fft.ifft2(grids, norm="forward")


def largest_error(size, batch):
    """One mode transforms to a known plane wave."""
    mode_x, mode_y = 3, 5
    grids = torch.zeros(batch, size, size, dtype=torch.complex64, device="cuda")
    grids[:, mode_y, mode_x] = 1
    axis = torch.arange(size, dtype=torch.float64, device="cuda")
    phases = 2 * math.pi * (mode_x * axis[None, :] + mode_y * axis[:, None]) / size
    return (transform(grids) - torch.polar(torch.ones_like(phases), phases)).abs().max().item()


def median_ms(grids, repeats):
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for _ in range(repeats):
            transform(grids)
    times_ms = []
    for _ in range(SAMPLES):
        torch.cuda.synchronize()
        start = time.perf_counter()
        graph.replay()
        torch.cuda.synchronize()
        times_ms.append(1e3 * (time.perf_counter() - start) / repeats)
    return statistics.median(times_ms)


def main():
    batch, *sizes = map(int, sys.argv[1:])
    print(f"cuFFT, through PyTorch {torch.__version__}, on {torch.cuda.get_device_name()}", file=sys.stderr)
    print("size,batch,ms,max_error")
    for size in sizes:
        # This also makes the plan, which cannot be made while a graph is being captured.
        error = largest_error(size, batch)
        if not error < MAX_ERROR:
            sys.exit(f"cuFFT is wrong by {error} at size {size}")
        grids = torch.zeros(batch, size, size, dtype=torch.complex64, device="cuda")
        repeats = max(1, min(int(SAMPLE_MS / median_ms(grids, 1)), MAX_REPEATS))
        print(f"{size},{batch},{median_ms(grids, repeats):.5f},{error:.1e}", flush=True)


main()
