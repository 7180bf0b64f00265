"""Running independent tasks on every core, with progress and prompt cancellation."""

import multiprocessing
import signal
import time
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from .arrays import cores
from .errors import RocError
from .messages import language, tr, use_language
from .progress import Progress, silent

Task = TypeVar("Task")
Output = TypeVar("Output")

_WORTH_A_POOL_SECONDS = 6.0
_POLL_SECONDS = 0.1
_MOST_WORKERS = 60  # Windows can wait on no more
_work_of_this_process: list[Callable[[Any, Progress], Any]] = []


def run_in_parallel(
    work: Callable[[Task, Progress], Output], tasks: Sequence[Task], workers: int | None, progress: Progress
) -> list[Output]:
    """The results in the tasks' order. With `workers` None, processes start only if they would pay."""
    results: list[Output] = []

    def watch(_activity: str = "", _done: float = 0) -> None:
        progress(
            tr("Run {number:,} of {total:,}", number=len(results) + 1, total=len(tasks)), len(results) / len(tasks)
        )

    if workers is not None and workers < 0:
        raise RocError(tr("The number of workers is {workers}, but must be at least 1.", workers=workers))
    # More processes than cores would only use up the memory. Two are always allowed, for the self-test.
    count = min(workers or cores(), max(cores(), 2), len(tasks), _MOST_WORKERS)
    # One thread for linear algebra, here as in the workers, so that rounding is the same.
    with threadpool_limits(1):
        started = time.perf_counter()
        while len(results) < len(tasks) and (count == 1 or workers is None):
            results.append(work(tasks[len(results)], watch))
            if len(results) == 1:
                started = time.perf_counter()  # the first task pays for imports
            elif count > 1:
                left = (time.perf_counter() - started) / (len(results) - 1) * (len(tasks) - len(results))
                if left > _WORTH_A_POOL_SECONDS:
                    break
    if len(results) == len(tasks):
        return results

    before = set(multiprocessing.active_children())
    with multiprocessing.get_context("spawn").Pool(count, _prepare, (work, language())) as pool:
        processes = set(multiprocessing.active_children()) - before
        pending = pool.imap(_run, tasks[len(results) :])
        while len(results) < len(tasks):
            watch()
            try:
                results.append(pending.next(_POLL_SECONDS))
            except multiprocessing.TimeoutError:
                if not all(process.is_alive() for process in processes):
                    raise RocError(
                        tr("A worker process stopped, perhaps for want of memory. Use fewer workers.")
                    ) from None
    return results


def _prepare(work: Callable[[Any, Progress], Any], language_code: str) -> None:
    use_language(language_code)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends its workers
    threadpool_limits(1)
    _work_of_this_process.append(work)


def _run(task: Any) -> Any:
    return _work_of_this_process[0](task, silent)
