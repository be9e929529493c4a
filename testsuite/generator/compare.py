"""Building a program with and without the plugin, and comparing what the builds do."""
from __future__ import annotations

import argparse
import os
import re
import shlex
import subprocess
import time
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Iterable, Iterator, Optional, Sequence, TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

LEVELS = ["-O1", "-O2", "-O3", "-Os"]
FORCE = "-fplugin-arg-sdfg-force"
THREAD_COUNTS = (1, 2, 7)
ISA_FEATURES = {"generic": set[str](), "avx2": {"avx2"},
                "avx512": {"avx512f", "avx512vl", "avx512dq", "avx512bw"}}
REMARK = re.compile(r"^[^:\n]*:(\d+):\d+: (optimized|missed): +sdfg: (.*)$", re.MULTILINE)

# Seconds after which a compiler or a program counts as hung.
TIME_LIMIT = 120


@dataclass(frozen=True)
class Result:
    command: str
    status: int
    out: str
    err: str

    def __str__(self) -> str:
        return f"$ {self.command}\n{self.out}{self.err}status {self.status}\n"


def run(command: Sequence[object], folder: Path, environment: Sequence[str] = (),
        limit: float = TIME_LIMIT) -> Result:
    """Runs a command with NAME=VALUE settings. After `limit`, its process group is killed."""
    words = [*environment, *map(str, command)]
    inherited = {name: text for name, text in os.environ.items() if not name.startswith("SDFG_")}
    done = subprocess.run(["timeout", "--signal=KILL", str(limit), "env", *words], cwd=folder,
                          env={**inherited, "LC_ALL": "C"}, stdin=subprocess.DEVNULL,
                          capture_output=True, text=True, errors="replace", check=False)
    return Result(shlex.join(words), done.returncode, done.stdout, done.stderr)


def available_isas() -> list[str]:
    features = set(Path("/proc/cpuinfo").read_text().split())
    return [isa for isa, needs in ISA_FEATURES.items() if needs <= features]


@dataclass(frozen=True)
class Variant:
    """One build with the plugin, and the environments to run it in."""
    name: str
    flags: Sequence[str]
    environments: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Failure:
    what: str
    results: Sequence[Result]

    def keep(self, folder: Path) -> None:
        (folder / "failure.txt").write_text("\n".join([self.what, *map(str, self.results)]))


class Toolchain:
    """The compiler and the build tree that the command line names."""

    def __init__(self, options: argparse.Namespace, name: str) -> None:
        self.build: Path = options.build.resolve()
        self.cc: list[str] = shlex.split(options.cc)
        self.output = self.build / "test-output" / name
        self.output.mkdir(parents=True, exist_ok=True)

    @staticmethod
    def add_options(parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--build", type=Path, default=Path("build"), help="the build tree")
        parser.add_argument("--cc", default="gcc", help="the GCC that the plugin was built for")
        parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))

    def require_plugin(self) -> None:
        if not (self.build / "sdfg.so").exists():
            raise SystemExit(f"There is no sdfg.so in {self.build}; name the tree with --build.")

    def plain(self, arguments: Sequence[object], folder: Path) -> Result:
        return run([*self.cc, *arguments], folder)

    def with_plugin(self, arguments: Sequence[object], folder: Path) -> Result:
        return run([*self.cc, f"-fplugin={self.build}/sdfg.so", "-fchecking=2",
                    "-fopt-info-loop-optimized-missed", *arguments], folder)

    def cpu_variants(self) -> list[Variant]:
        threads = [[f"SDFG_THREADS={count}", "SDFG_PROFILE=1"] for count in THREAD_COUNTS]
        return [Variant("unforced", [], threads),
                *(Variant(f"forced-{isa}", [FORCE, f"-fplugin-arg-sdfg-isa={isa}"], threads)
                  for isa in available_isas())]

    def cuda_variant(self) -> Variant:
        path = [str(self.build / "testsuite/cuda-driver"), os.environ.get("LD_LIBRARY_PATH", "")]
        return Variant("forced-cuda", [FORCE], [[
            "LD_LIBRARY_PATH=" + ":".join(filter(None, path)), "SDFG_TARGET=cuda", "SDFG_PROFILE=1",
            f"XDG_CACHE_HOME={self.output}/cache"]])

    def try_variant(self, variant: Variant, arguments: Sequence[object], folder: Path,
                    expected: Result) -> tuple[Optional[Failure], list[Result]]:
        """Builds and runs a variant. Returns what went wrong, and the build's and runs' results."""
        built = self.with_plugin([*arguments, *variant.flags, "-o", variant.name], folder)
        if built.status != 0:
            return Failure(f"{variant.name} does not build", [built]), [built]
        results = [built]
        for environment in variant.environments:
            ran = run([f"./{variant.name}"], folder, environment)
            results.append(ran)
            if (ran.status, ran.out) != (expected.status, expected.out):
                what = f"ends with status {ran.status}" if ran.status else "prints something else"
                return Failure(f"{variant.name} {what}", [built, ran, expected]), results
        return None, results


def was_optimised(built: Result) -> bool:
    return any(kind == "optimized" for _, kind, _ in REMARK.findall(built.err))


def in_parallel(work: Callable[[Item], Outcome], items: Iterable[Item], jobs: int,
                seconds: Optional[float] = None) -> Iterator[Outcome]:
    """The outcomes of `work`, as they finish. No item is started after `seconds`."""
    start = time.monotonic()
    with ThreadPoolExecutor(jobs) as pool:
        running: set[Future[Outcome]] = set()
        for item in items:
            if len(running) >= jobs:
                finished, running = wait(running, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in finished)
            if seconds is not None and time.monotonic() - start > seconds:
                break
            running.add(pool.submit(work, item))
        yield from (future.result() for future in running)
