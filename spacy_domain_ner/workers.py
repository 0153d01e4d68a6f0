"""Apply a function to a stream of batches, in order, on this machine's cores or on a Ray cluster."""

import logging
import multiprocessing
import os
import pickle
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import chain, islice
from typing import Any, TypeVar

from .errors import InputError, require_extra

In = TypeVar("In")
Out = TypeVar("Out")

_RAY_ROUND = 1000  # batches in one dataset, which bounds the memory that a large archive needs

_function: Callable[[Any], Any]  # in a worker process


def map_on_cores(function: Callable[[In], Out], batches: Iterator[In], processes: int | None) -> Iterator[Out]:
    if processes is None:
        processes = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    first = list(islice(batches, processes))
    if len(first) < 2:
        yield from map(function, chain(first, batches))
        return
    pool = ProcessPoolExecutor(len(first), initializer=_start_worker, initargs=(function,))
    try:
        running: deque[Future[Out]] = deque()  # `pool.map` would read all the input at once
        for batch in chain(first, batches):
            running.append(pool.submit(_call, batch))
            if len(running) > 2 * processes:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(function: Callable[[Any], Any]) -> None:
    global _function
    _function = function
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _call(batch: Any) -> Any:
    return _function(batch)


def map_on_ray(function: Callable[[In], Out], batches: Iterator[In], address: str) -> Iterator[Out]:
    """The function and the batches are sent to the cluster, so its nodes need none of this machine's files."""
    require_extra("ray", "ray", "pyarrow", "pandas")
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    import ray

    ours = not ray.is_initialized()
    if ours:
        _connect(address)
    try:
        shared = ray.put(function)
        cores = max(int(ray.cluster_resources().get("CPU", 1)), 1)
        # Pickled, because Arrow would force one schema on the entities' values.
        while rows := [{"data": pickle.dumps(batch)} for batch in islice(batches, _RAY_ROUND)]:
            dataset = ray.data.from_items(rows, override_num_blocks=len(rows))
            dataset.context.enable_progress_bars = False
            dataset.context.execution_options.preserve_order = True
            actors = ray.data.ActorPoolStrategy(min_size=1, max_size=min(cores, len(rows)))
            mapped = dataset.map(_RayWorker, fn_constructor_args=[shared], compute=actors, num_cpus=1)
            yield from (pickle.loads(row["data"]) for row in mapped.iter_rows())
    finally:
        if ours:
            ray.shutdown()


def _connect(address: str) -> None:
    import ray
    import ray.data

    logging.getLogger("ray.data").setLevel(logging.ERROR)
    if address.startswith("ray://"):
        raise InputError("Ray Data cannot run through Ray Client. Run this on one of the cluster's nodes with 'auto'.")
    try:
        ray.init(address, include_dashboard=False, log_to_driver=False, logging_level=logging.ERROR)
    except (ConnectionError, ValueError) as error:
        raise InputError(
            f"No Ray cluster answers at '{address}'. Give the address that `ray start --head` printed, "
            "'auto' on one of its nodes, or 'local' for a cluster on this machine."
        ) from error


class _RayWorker:
    def __init__(self, shared: Any) -> None:
        import ray

        self.function = ray.get(shared)

    def __call__(self, row: dict[str, Any]) -> dict[str, Any]:
        return {"data": pickle.dumps(self.function(pickle.loads(row["data"])))}
