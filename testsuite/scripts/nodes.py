"""Checks the dumps in a folder, by their library nodes. Usage: nodes.py SDFG-OPT DIR"""
import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

OPT, FOLDER = sys.argv[1], Path(sys.argv[2])

# For the parameters in lib/kernels.h.
VALUES = {"n": 9, "m": 11, "c": 3, "f": 10, "k": 3, "stride": 2, "pad": 1, "alpha": 0.25,
          "at": "i32[999]", "bins": "i32[999]", **dict.fromkeys("xwbyt", "f32[9999]")}

# These need the program or a device, or stand only in other graphs.
NOT_RUN = {"core.call", "core.invoke", "blas.call"}
NOT_HERE = {"core.rows_apart", "core.discard"}

# What a run gives if the original would run instead.
GUARDED = "guarded"


def opt(*arguments, text=None):
    return subprocess.run([OPT, *map(str, arguments)], input=text, capture_output=True, text=True,
                          check=False)


def nodes_in(value):
    if isinstance(value, dict) and "dialect" in value:
        yield f"{value['dialect']}.{value['name']}"
    for part in value.values() if isinstance(value, dict) else value:
        if isinstance(part, (dict, list)):
            yield from nodes_in(part)


SYM_FIELDS = {"sym", "offset", "begin", "end", "extent", "condition", "rows", "columns", "steps",
              "low", "high", "bytes", "in_place", "constant", "external"}


def without_sym_numbers(value):
    """Reading may number the syms anew. The text form shows what they are."""
    if isinstance(value, list):
        return [without_sym_numbers(part) for part in value]
    if not isinstance(value, dict):
        return value
    return {key: without_sym_numbers(part) for key, part in value.items()
            if key != "syms" and not (key in SYM_FIELDS and isinstance(part, int))}


def reads_back(path, graph):
    again = opt("--json", path).stdout
    return (again and without_sym_numbers(json.loads(again)) == without_sym_numbers(graph)
            and opt("--json", "/dev/stdin", text=again).stdout == again)


def run(path, settings, *more):
    done = opt(path, "--run", *settings, *more)
    if "the guard that" in done.stderr:
        return GUARDED
    return done.stdout.replace("-nan", "nan") if done.returncode == 0 else None


def settings_for(graph):
    """None if the nest has an input that was computed before it."""
    inputs = {number: each["name"] for number, each in enumerate(graph["containers"])
              if each["role"] == "input" and "contents" not in each}
    if len(set(inputs.values())) < len(inputs) or not set(inputs.values()) <= set(VALUES):
        return None
    return [f"--set={name}.{number}={VALUES[name]}" for number, name in inputs.items()]


def main():
    saved, computed, failures = set(), set(), defaultdict(list)
    for lifted in sorted(FOLDER.glob("*.lifted.json")):
        stem = str(lifted)[:-len(".lifted.json")]
        paths = [path for path in (lifted, Path(stem + ".raised.json"), Path(stem + ".json"))
                 if path.exists()]
        graphs = [json.loads(path.read_text()) for path in paths]
        names = {name for graph in graphs for name in nodes_in(graph)}
        settings = settings_for(graphs[0])
        expected = run(lifted, settings) if settings is not None else None
        agree = True
        for path, graph in zip(paths, graphs):
            agree &= bool(reads_back(path, graph))
            if expected and path != lifted:
                part = ["--part=avx2"] if graph["parts"] else []
                found = run(path, settings, *part) or ""
                if found != GUARDED:
                    agree &= set(expected.splitlines()) <= set(found.splitlines())
                    computed |= names
        saved |= names
        for name in names if not agree else ():
            failures[name].append(lifted.name)

    for name in sorted(set(opt("--list-nodes").stdout.split()) - NOT_HERE):
        fine = name in saved and (name in computed or name in NOT_RUN) and not failures[name]
        print(f"{'PASS' if fine else 'FAIL'}: {name} reads back, and computes what its loops do")
        if not fine:
            print(name, name in saved, name in computed, failures[name][:3], file=sys.stderr)


main()
