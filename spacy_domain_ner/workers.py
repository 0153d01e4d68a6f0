"""Apply a function to a stream of batches, in order, on this machine's cores or on a Ray cluster."""

import logging
import multiprocessing
import os
import pickle
import re
import signal
import socket
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import lru_cache
from itertools import chain, islice
from typing import Any
from urllib.parse import urlsplit

from .errors import InputError, require_extra

_RAY_ROUND = 1000  # batches in one dataset, which bounds the memory that a large archive needs
_RAY_ADVICE = "Run this on one of its nodes, with 'auto' or the address that `ray start --head` printed."

_function: Callable[[Any], Any]  # in a worker process


def map_on_cores[In, Out](function: Callable[[In], Out], batches: Iterator[In], processes: int | None) -> Iterator[Out]:
    processes = (os.process_cpu_count() or 1) if processes is None else processes
    first = list(islice(batches, processes))
    if len(first) < 2:
        yield from map(function, chain(first, batches))
        return
    pool = ProcessPoolExecutor(len(first), initializer=_start_worker, initargs=(function,))
    try:
        yield from pool.map(_call, chain(first, batches), buffersize=2 * processes)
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


def map_on_ray[In, Out](function: Callable[[In], Out], batches: Iterator[In], address: str) -> Iterator[Out]:
    """The function and the batches are sent to the cluster, so its nodes need none of this machine's files."""
    if not re.fullmatch(r"auto|[^/]+:\d+", address):  # Ray Data cannot run through Ray Client's ray://
        raise InputError(f"'{address}' is not a Ray cluster's host:port. {_RAY_ADVICE}")
    require_extra("ray", "ray", "pyarrow", "pandas")
    import ray

    ours = not ray.is_initialized()
    if ours:
        _connect(address)
    try:
        shared = ray.put(function)
        # Pickled, because Arrow would force one schema on the entities' values.
        while rows := [{"data": pickle.dumps(batch)} for batch in islice(batches, _RAY_ROUND)]:
            dataset = ray.data.from_items(rows, override_num_blocks=len(rows))
            dataset.context.enable_progress_bars = False
            dataset.context.execution_options.preserve_order = True
            call: Callable[..., Any] = _call_on_ray  # Ray's own annotation forgets `fn_args`
            mapped = dataset.map(call, fn_args=[shared])
            yield from (pickle.loads(row["data"]) for row in mapped.iter_rows())
    finally:
        if ours:
            ray.shutdown()


def _connect(address: str) -> None:
    import ray
    import ray.data

    logging.getLogger("ray.data").setLevel(logging.ERROR)
    try:
        if address != "auto":  # Ray itself retries a dead address for many minutes
            parts = urlsplit(f"//{address}")
            socket.create_connection((parts.hostname, parts.port or 0), timeout=10).close()
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (OSError, ValueError) as error:
        raise InputError(f"No Ray cluster answers at '{address}'. {_RAY_ADVICE}") from error


def _call_on_ray(row: dict[str, Any], shared: Any) -> dict[str, Any]:
    return {"data": pickle.dumps(_fetch(shared)(pickle.loads(row["data"])))}


@lru_cache(maxsize=1)
def _fetch(shared: Any) -> Any:
    """Each of Ray's worker processes loads the function once."""
    import ray

    return ray.get(shared)
