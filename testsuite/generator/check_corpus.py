#!/usr/bin/env python3
"""Checks that the forced plugin neither breaks the build of other people's programs nor changes
what they do: GCC's own executable tests, or programs from Csmith."""
from __future__ import annotations

import argparse
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Sequence

from compare import FORCE, LEVELS, Failure, Toolchain, in_parallel, run, was_optimised

GCC_FOLDERS = ["gcc.c-torture/execute", "gcc.dg/torture", "gcc.dg/graphite", "gcc.dg/autopar",
               "gcc.dg/vect"]

# Many of Csmith's programs never end.
PLAIN_SECONDS = 2


def unpack_gcc_tests(tools: Toolchain) -> list[Path]:
    major = tools.plain(["-dumpversion"], tools.output).out.split(".")[0].strip()
    archives = sorted(Path(f"/usr/src/gcc-{major}").glob("gcc-[0-9]*.tar.*"))
    if not archives:
        raise SystemExit(f"GCC's tests come with the package gcc-{major}-source.")
    root = tools.output / "tests"
    if not root.exists():
        root.mkdir()
        wanted = [f"*/gcc/testsuite/{folder}/*" for folder in GCC_FOLDERS]
        subprocess.run(["tar", "-xf", archives[0], "-C", root, "--strip-components=3",
                        "--wildcards", *wanted], check=True)
    return sorted(root.rglob("*.c"))


def compare(tools: Toolchain, arguments: Sequence[object], folder: Path) -> str | Failure:
    """Returns how far the program was tested, or what went wrong."""
    built = tools.with_plugin([FORCE, *arguments, "-o", "forced"], folder)
    if built.status == 0 and not was_optimised(built):
        return "have no nest to optimise"
    if tools.plain(["-fchecking=2", *arguments, "-o", "plain"], folder).status != 0:
        return "do not build without the plugin"
    if built.status != 0:
        return Failure("the build fails", [built])
    if "-c" in arguments:
        return "were optimised, and have no main"
    expected, again = (run(["./plain"], folder, limit=PLAIN_SECONDS) for _ in range(2))
    if expected.status != 0 or expected != again:
        return "were optimised, and fail, vary or run too long without the plugin"
    ran = run(["./forced"], folder, ["SDFG_THREADS=2"])
    if (ran.status, ran.out) != (0, expected.out):
        return Failure("it behaves differently", [built, ran, expected])
    return "were optimised, and ran the same"


def check(tools: Toolchain, levels: Sequence[str], number: int, source: Path | None) -> str:
    folder = tools.output / f"program-{number}"
    folder.mkdir(exist_ok=True)
    if source:
        has_main = re.search(r"\bmain\s*\(", source.read_text(errors="replace"))
        arguments = [source, *(["-lm"] if has_main else ["-c"])]
    else:
        # The plugin leaves a nest with a volatile access or a bit-field alone.
        made = run(["csmith", "--seed", number, "--no-volatiles", "--no-bitfields",
                    "--max-funcs", 4, "-o", "program.c"], folder)
        if made.status != 0:
            raise SystemExit(str(made))
        arguments = ["-I/usr/include/csmith", "program.c"]
    outcome = compare(tools, [levels[number % len(levels)], "-w", *arguments], folder)
    if isinstance(outcome, Failure):
        outcome.keep(folder)
        print(f"FAIL: {source or number}: {outcome.what}; see {folder}", flush=True)
        return "failed"
    shutil.rmtree(folder)
    return outcome


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    Toolchain.add_options(parser)
    parser.add_argument("corpus", choices=["gcc", "csmith"])
    parser.add_argument("--seed", type=int, default=1, help="Csmith's first")
    parser.add_argument("--programs", type=int, default=2000, help="from Csmith (default: 2000)")
    parser.add_argument("--levels", type=str.split, default=LEVELS,
                        help="programs take these in turn (default: --levels='-O1 -O2 -O3 -Os')")
    options = parser.parse_args()
    tools = Toolchain(options, options.corpus)
    tools.require_plugin()
    sources = unpack_gcc_tests(tools) if options.corpus == "gcc" else [None] * options.programs
    outcomes = Counter(in_parallel(lambda item: check(tools, options.levels, *item),
                                   enumerate(sources, options.seed), options.jobs))
    for outcome, count in outcomes.most_common():
        print(f"{count:6} {outcome}")
    return 1 if outcomes["failed"] or not outcomes["were optimised, and ran the same"] else 0


if __name__ == "__main__":
    sys.exit(main())
