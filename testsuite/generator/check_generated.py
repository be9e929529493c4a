#!/usr/bin/env python3
"""Generates loop programs, and checks that the plugin does not change what they print."""
from __future__ import annotations

import argparse
import itertools
import re
import shlex
import shutil
import sys
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Optional, Sequence

from compare import (LEVELS, REMARK, Failure, Result, Toolchain, Variant, in_parallel, run)
from program import Unit, generate, render
from shapes import SHAPES

HERE = Path(__file__).resolve().parent
SANITIZE = ["-fsanitize=undefined,address,float-cast-overflow", "-fno-sanitize-recover=all"]

# Iterations in a kernel's largest case. The test driver is far slower than a processor.
CPU_WORK, CUDA_WORK = 300_000, 20_000

# A line of the profile, for a region that ran on the GPU or as any version of its own.
RAN_ON_GPU = re.compile(r"^sdfg: .* calls?,.* cuda\b", re.MULTILINE)
RAN_ON_CPU = re.compile(r"^sdfg: .* calls?, (generic|avx2|avx512) ", re.MULTILINE)


@dataclass
class Tally:
    """What programs did. Nests and kernels are counted in the first forced build of each."""
    totals: Counter[str] = field(default_factory=Counter)
    kernels: Counter[str] = field(default_factory=Counter)
    optimised: Counter[str] = field(default_factory=Counter)
    reasons: Counter[str] = field(default_factory=Counter)
    failures: list[str] = field(default_factory=list)

    def add(self, other: Tally) -> None:
        self.totals += other.totals
        self.kernels += other.kernels
        self.optimised += other.optimised
        self.reasons += other.reasons
        self.failures += other.failures

    def count(self, units: Sequence[Unit], built: Result, ran: Result, version: re.Pattern[str]
              ) -> None:
        remarks = REMARK.findall(built.err)
        self.totals.update(kind for _, kind, _ in remarks)
        self.totals["ran"] += len(version.findall(ran.err))
        self.reasons.update(re.sub(r"\d+", "N", text) for _, kind, text in remarks
                            if kind == "missed")
        for unit, place in zip(units, render(units)[1]):
            self.kernels[unit.shape] += 1
            self.optimised[unit.shape] += any(kind == "optimized" and int(line) in place
                                              for line, kind, _ in remarks)


class Checker:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        mode = "self-check" if options.self_check else "cuda" if options.cuda else "cpu"
        self.tools = Toolchain(options, f"generated-{mode}")
        self.harness = self.tools.output / "harness.o"
        built = self.tools.plain(["-O2", "-c", HERE / "harness.c", "-o", self.harness],
                                 self.tools.output)
        if built.status != 0:
            raise SystemExit(str(built))
        self.variants = [self.tools.cuda_variant()] if options.cuda else self.tools.cpu_variants()

    def arguments(self, level: str, harness: Optional[Path] = None) -> list[object]:
        return [level, *shlex.split(self.options.flags), "-w", f"-I{HERE}", "program.c",
                harness or self.harness, "-lm"]

    def run_plain(self, arguments: Sequence[object], folder: Path) -> Result:
        built = self.tools.plain([*arguments, "-o", "plain"], folder)
        return run(["./plain"], folder) if built.status == 0 else built

    def check_itself(self, folder: Path) -> Optional[Failure]:
        """The program is clean under the sanitizers, and every level of plain GCC agrees on it."""
        clean = self.run_plain([*self.arguments("-O0", HERE / "harness.c"), *SANITIZE], folder)
        if clean.status != 0:
            return Failure("the sanitizers object", [clean])
        first = self.run_plain(self.arguments(self.options.levels[0]), folder)
        for level in self.options.levels[1:]:
            other = self.run_plain(self.arguments(level), folder)
            if other.status != 0 or other.out != first.out:
                return Failure(f"plain GCC differs at {level}", [first, other])
        return None

    def check(self, units: Sequence[Unit], level: str, variants: Sequence[Variant], folder: Path,
              tally: Tally) -> tuple[Optional[Failure], Sequence[Variant]]:
        """Returns what went wrong, and the variants that are needed to see it again."""
        (folder / "program.c").write_text(render(units)[0])
        if self.options.self_check:
            return self.check_itself(folder), []
        expected = self.run_plain(self.arguments(level), folder)
        if expected.status != 0:
            return Failure("the plain build fails", [expected]), []
        for variant in variants:
            failure, results = self.tools.try_variant(variant, self.arguments(level), folder,
                                                      expected)
            if failure:
                return failure, [variant]
            if variant.flags and not tally.kernels:
                tally.count(units, results[0], results[-1],
                            RAN_ON_GPU if self.options.cuda else RAN_ON_CPU)
        return None, []

    def cut_down(self, units: list[Unit], level: str, variants: Sequence[Variant], folder: Path,
                 failure: Failure) -> str:
        """Leaves the smallest failing program in `folder`: one kernel, with one case if it can."""
        candidates = units
        for _ in ("kernels", "cases"):
            for candidate in candidates:
                smaller = self.check([candidate], level, variants, folder, Tally())[0]
                if smaller:
                    units, failure, candidates = [candidate], smaller, candidate.single_cases()
                    break
            else:
                break
        for stale in folder.iterdir():
            stale.unlink()
        (folder / "program.c").write_text(render(units)[0])
        failure.keep(folder)
        where = f"{units[0].name} ({units[0].shape})" if len(units) == 1 else "no single kernel"
        return f"{level}, {where}: {failure.what}; see {folder}"

    def check_seed(self, seed: int) -> Tally:
        tally = Tally(Counter(programs=1))
        units = units_of(seed, self.options)
        folder = self.tools.output / f"seed-{seed}"
        folder.mkdir(exist_ok=True)
        level = self.options.levels[seed % len(self.options.levels)]
        failure, variants = self.check(units, level, self.variants, folder, tally)
        if failure:
            tally.failures.append(f"seed {seed}, "
                                  + self.cut_down(units, level, variants, folder, failure))
        else:
            shutil.rmtree(folder)
        return tally


def units_of(seed: int, options: argparse.Namespace) -> list[Unit]:
    work = options.work or (CUDA_WORK if options.cuda else CPU_WORK)
    return generate(seed, options.kernels, work, options.shape)


def report(tally: Tally, options: argparse.Namespace) -> bool:
    totals = tally.totals
    print(f"{totals['programs']} programs of {options.kernels} kernels from seed {options.seed}, "
          f"{len(tally.failures)} failed")
    if options.self_check:
        if not tally.failures:
            print("PASS: generated programs are well defined")
        return not tally.failures

    print(f"When forced, {totals['optimized']} nests were optimised and {totals['missed']} left "
          f"alone; {totals['ran']} regions ran on the {'GPU' if options.cuda else 'CPU'}.")
    for shape, count in sorted(tally.kernels.items()):
        print(f"  {shape:22}{tally.optimised[shape]:6} of {count} kernels optimised")
    for reason, count in tally.reasons.most_common(10):
        print(f"  {count:6} missed: {reason}")
    if not tally.failures:
        print("PASS: generated programs print the same")
    print(f"{'PASS' if totals['ran'] else 'FAIL'}: generated programs run optimised regions")
    return not tally.failures and totals["ran"] > 0


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    Toolchain.add_options(parser)
    parser.add_argument("--seed", type=int, default=1, help="the first program's seed")
    amount = parser.add_mutually_exclusive_group()
    amount.add_argument("--programs", type=int, default=200, help="how many (default: 200)")
    amount.add_argument("--seconds", type=float, help="go on for this long instead")
    parser.add_argument("--kernels", type=int, default=8, help="in each program (default: 8)")
    parser.add_argument("--work", type=int, help="iterations in each kernel's largest case")
    parser.add_argument("--shape", action="append", default=[], choices=list(SHAPES),
                        metavar="NAME", help="only this shape; one of " + ", ".join(SHAPES))
    parser.add_argument("--levels", type=str.split, default=LEVELS,
                        help="programs take these in turn (default: --levels='-O1 -O2 -O3 -Os')")
    parser.add_argument("--flags", default="", help="for every build, as in --flags='-g -flto'")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--cuda", action="store_true", help="run under the test CUDA driver")
    mode.add_argument("--self-check", action="store_true",
                      help="test the generator, with sanitizers and without the plugin")
    parser.add_argument("--print", action="store_true", help="only print the first program")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    if options.print:
        print(render(units_of(options.seed, options))[0], end="")
        return 0
    checker = Checker(options)
    if not options.self_check:
        checker.tools.require_plugin()
    seeds = itertools.islice(itertools.count(options.seed),
                             options.programs if options.seconds is None else None)
    tally = Tally()
    for outcome in in_parallel(checker.check_seed, seeds, options.jobs, options.seconds):
        tally.add(outcome)
        for failure in outcome.failures:
            print("FAIL:", failure, flush=True)
    return 0 if report(tally, options) else 1


if __name__ == "__main__":
    sys.exit(main())
