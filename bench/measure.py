#!/usr/bin/env python3
"""Times each C program in a folder with the plugin, against plain GCC and the peers."""
from __future__ import annotations

import argparse
import math
import os
import re
import shlex
import shutil
import signal
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Optional

HERE = Path(__file__).resolve().parent
CLANG_VERSIONS = (19, 22)
COMPILE_LIMIT, RUN_LIMIT = 60, 600
# Peers fuse and reorder, so their numbers may differ by this much.
TOLERANCE = 1e-2
PLAIN, OURS = "gcc -O2", "sdfg"


@dataclass
class Run:
    out: str
    seconds: float


@dataclass
class Build:
    program: Path
    compile_seconds: float
    runs: list[Run] = field(default_factory=list)

    @property
    def seconds(self) -> float:
        return min(run.seconds for run in self.runs)


def execute(command: list[str], limit: float) -> Optional[Run]:
    """None if it fails or takes too long. A line `seconds S` on stderr replaces the wall time."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE, text=True, errors="replace",
                          start_new_session=True) as process:
        try:
            out, err = process.communicate(timeout=limit)
        finally:
            # A compiler that is left running spoils later timings.
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
    own = re.search(r"^seconds ([0-9.]+)$", err, re.MULTILINE)
    seconds = float(own[1]) if own else time.perf_counter() - start
    return Run(out, max(seconds, 1e-9)) if process.returncode == 0 else None


def attempt(command: list[str], limit: float) -> Optional[Run]:
    try:
        return execute(command, limit)
    except subprocess.TimeoutExpired:
        return None


def compilers(options: argparse.Namespace) -> dict[str, list[str]]:
    gcc = shlex.split(options.cc)
    native = ["-O3", "-march=native", *(["-ffast-math"] if options.relaxed else [])]
    threads = len(os.sched_getaffinity(0))
    polly = ["-mllvm", "-polly", "-mllvm", "-polly-vectorizer=stripmine",
             "-mllvm", "-polly-invariant-load-hoisting"]
    parallel = ["-mllvm", "-polly-parallel", "-mllvm", "-polly-opt-outer-coincidence=yes", "-lgomp"]
    peers = {"gcc": [*gcc, *native],
             "graphite": [*gcc, *native, "-floop-nest-optimize", "-floop-parallelize-all",
                          f"-ftree-parallelize-loops={threads}"],
             f"clang{CLANG_VERSIONS[-1]}": [f"clang-{CLANG_VERSIONS[-1]}", *native]}
    for version in CLANG_VERSIONS:
        peers[f"polly{version}"] = [f"clang-{version}", *native, *polly]
        peers[f"polly{version}par"] = [f"clang-{version}", *native, *polly, *parallel]
    installed = {name: command for name, command in peers.items() if shutil.which(command[0])}
    if len(installed) < len(peers) and not options.no_peers:
        print("Left out:", ", ".join(name for name in peers if name not in installed) +
              ". --install-peers installs them.\n")
    ours = [*gcc, *(native if options.relaxed else ["-O2"]),
            f"-fplugin={options.build.resolve()}/sdfg.so"]
    return {PLAIN: [*gcc, "-O2"], OURS: ours, **({} if options.no_peers else installed)}


def is_close(out: str, expected: str) -> bool:
    """Whether the decimal fractions in two outputs agree."""
    ours, theirs = (re.findall(r"-?\d+\.\d+(?:e[-+]?\d+)?|\bnan\b|\binf\b", text)
                    for text in (out, expected))
    return len(ours) == len(theirs) and all(
        a == b or math.isclose(float(a), float(b), rel_tol=TOLERANCE) for a, b in zip(ours, theirs))


def measure(source: Path, commands: dict[str, list[str]],
            options: argparse.Namespace) -> dict[str, Build]:
    """The builds that compile, run and print the right thing. Runs are interleaved."""
    folder = options.build.resolve() / "bench-output" / "programs" / source.stem
    folder.mkdir(parents=True, exist_ok=True)
    builds = {}
    for name, command in commands.items():
        program = folder / name.replace(" ", "")
        built = attempt([*command, str(source), "-o", str(program), "-lm"], COMPILE_LIMIT)
        if built:
            builds[name] = Build(program, built.seconds)
    for _ in range(options.runs):
        for name, build in list(builds.items()):
            run = attempt([str(build.program), *options.arguments], RUN_LIMIT)
            if run and PLAIN in builds:
                build.runs.append(run)
                expected = builds[PLAIN].runs[0].out
                exact = name == OURS and not options.relaxed
                if run.out == expected or (not exact and is_close(run.out, expected)):
                    continue
            print(f"{source.name}: {name} fails, or prints something else", file=sys.stderr)
            del builds[name]
    return builds


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*", type=Path, default=[HERE / "workloads"],
                        help="folders of programs, or programs (default: the workloads)")
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build tree")
    parser.add_argument("--cc", default="gcc", help="the GCC that the plugin was built for")
    parser.add_argument("--arguments", type=shlex.split, default=[],
                        help="for each program; the workloads take small, default or large")
    parser.add_argument("--runs", type=int, default=3, help="the best of so many (default: 3)")
    parser.add_argument("--relaxed", action="store_true", help="with -ffast-math on both sides")
    parser.add_argument("--no-peers", action="store_true", help="only against gcc -O2")
    parser.add_argument("--install-peers", action="store_true", help="install clang and Polly")
    options = parser.parse_args()
    options.sources = [source for path in options.sources
                       for source in (sorted(path.glob("*.c")) if path.is_dir() else [path])]
    if not options.sources or options.runs < 1:
        parser.error("there must be at least one C program, and one run")
    return options


def main() -> int:
    options = parse_options()
    if options.install_peers:
        packages = [name for version in CLANG_VERSIONS
                    for name in (f"clang-{version}", f"libpolly-{version}-dev")]
        subprocess.run([HERE.parent / "build-support/install-packages", *packages], check=True)
    commands = compilers(options)
    print("| Program | gcc -O2, s | Best peer | Its speed-up | Our speed-up | Ours over the best "
          "| Compile time, s: gcc -O2, ours |")
    print("| --- " * 7 + "|")
    rows: dict[str, tuple[float, float, float]] = {}
    for source in options.sources:
        builds = measure(source, commands, options)
        if PLAIN not in builds or OURS not in builds:
            print(f"| {source.stem} | FAILED |")
            continue
        plain, ours = builds[PLAIN], builds.pop(OURS)
        name, best = min(builds.items(), key=lambda item: item[1].seconds)
        row = rows[source.stem] = (plain.seconds / best.seconds, plain.seconds / ours.seconds,
                                   best.seconds / ours.seconds)
        print(f"| {source.stem} | {plain.seconds:.2f} | {name} | {row[0]:.2f} | {row[1]:.2f} "
              f"| {row[2]:.2f} | {plain.compile_seconds:.2f}, {ours.compile_seconds:.2f} |",
              flush=True)
    if len(rows) < len(options.sources):
        return 1
    means = " | ".join(f"{statistics.geometric_mean(column):.2f}" for column in zip(*rows.values()))
    worst = min(rows, key=lambda program: rows[program][2])
    print(f"| **Geometric mean** | | | {means} | |\n\nWorst: {worst}, {rows[worst][2]:.2f}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
