"""CUDA graphs. A step of these networks is hundreds of small kernels, which a graph launches at once."""

from collections.abc import Callable

import torch

from driver import ON_GPU


def recorded(step: Callable[[], None], stream: torch.cuda.Stream | None = None) -> Callable[[], None]:
    """`step`, or on a GPU its graph. Recording runs it twice. Graphs that run at once need a `stream` each."""
    if not ON_GPU:
        return step
    stream, graph = stream or torch.cuda.Stream(), torch.cuda.CUDAGraph()
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        step()
        step()
    with torch.cuda.graph(graph, stream=stream, capture_error_mode="thread_local"):
        step()
    return graph.replay


def wait() -> None:
    """Sleeps until the current stream is done. Synchronising the stream would spin, on a core that the jobs need."""
    if ON_GPU:
        done = torch.cuda.Event(blocking=True)
        done.record()
        done.synchronize()
