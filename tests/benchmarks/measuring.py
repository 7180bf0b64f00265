"""Timing whole processes. This one stays small, since a child's peak memory starts from its parent's."""

import os
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median


def run_once(command, self_timed):
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        started = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=out, stderr=err)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - started, status
        out.seek(0)
        err.seek(0)
        printed = out.read()
        if status or not printed:
            raise SystemExit(f"{command} failed:\n{err.read().decode()}")
    return float(printed.split()[-1]) if self_timed else seconds, usage.ru_maxrss / 1024


@dataclass
class Bench:
    work: Path
    runs: int

    def processes(self, commands, self_timed=False):
        """The median seconds and MiB of each command. They take turns, so that all meet the same noise."""
        rounds = [{name: run_once(command, self_timed) for name, command in commands.items()} for _ in range(self.runs)]
        return {name: [median(each[name][part] for each in rounds) for part in (0, 1)] for name in commands}


def report(title, results):
    base_seconds, base_memory = next(iter(results.values()))
    print(f"\n{title}")
    for name, (seconds, memory) in results.items():
        ratios = f"{seconds / base_seconds:6.1f} × time {memory / base_memory:5.1f} × memory"
        print(f"  {name:28} {seconds:7.2f} s {memory:6.0f} MiB {ratios}", flush=True)


def throttled_seconds(command):
    """The time on one core, of which the process gets 10 ms in every 100."""
    core = min(os.sched_getaffinity(0))
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    started = time.perf_counter()
    process = subprocess.Popen(["taskset", "-c", str(core), *map(str, command)], **quiet)
    while process.poll() is None:
        resumed = time.perf_counter()
        process.send_signal(signal.SIGCONT)
        time.sleep(0.01)
        process.send_signal(signal.SIGSTOP)
        time.sleep(9 * (time.perf_counter() - resumed))
    assert process.returncode == 0
    return time.perf_counter() - started
