#!/usr/bin/env python3
"""Times the release binary, and prints Markdown tables. Needs Linux, GNU time, and bench/requirements.txt."""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import generate

CHECKOUT = Path(__file__).resolve().parent.parent
LOG = "nvlink error   : Undefined reference to '_Z7gravityv' in 'step.cu.o'\n"

Command = Sequence[str | Path]


def find(program: str) -> str:
    return shutil.which(program) or sys.exit(f"error: {program} is not on PATH")


@dataclass
class Timer:
    runs: int
    counts_cpu: bool

    def best_ms(self, commands: Sequence[Command]) -> list[float]:
        """The fastest run of each. They take turns, so that a busy moment favours none."""
        rounds = [[seconds(command, self.counts_cpu) for command in commands] for _ in range(self.runs)]
        return [1000 * min(times) for times in zip(*rounds, strict=True)]


def seconds(command: Command, counts_cpu: bool) -> float:
    """The wall or CPU time of one run, with its output thrown away."""
    arguments = [str(argument) for argument in command]
    quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(arguments[0], arguments, os.environ, file_actions=quiet), 0)
    elapsed = time.perf_counter() - start
    if os.WIFSIGNALED(status):
        sys.exit(f"error: {arguments[0]} was killed by signal {os.WTERMSIG(status)}")
    return usage.ru_utime + usage.ru_stime if counts_cpu else elapsed


def peak_mb(command: Command) -> float:
    """Also says so if the linter refused the input, since it would then have skipped work."""
    done = subprocess.run(
        [find("time"), "-f", "%M", *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False
    )
    lines = done.stderr.decode(errors="replace").splitlines()
    for error in (line for line in lines if line.startswith("error: ")):
        print(error, file=sys.stderr)
    return int(lines[-1]) * 1024 / 1e6


def row(cells: Iterable[str | float]) -> None:
    print("|", " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def header(*titles: str) -> None:
    print()
    row(titles)
    row("---" for _ in titles)


def compare(linter: Path, folders: Sequence[Path], timer: Timer) -> None:
    """Linting, beside the peers. One process for each folder."""
    header("Folder", "Lint, ms", "cmakefmt, ms", "cmakelint, ms", "x cmakefmt", "x cmakelint", "Peak, MB")
    results = []

    def show(name: str, ours: float, formatter: float, peer: float, memory: float) -> None:
        row([name, ours, formatter, peer, formatter / ours, peer / ours, memory])

    for folder in folders:
        # cmakelint cannot search a folder, so the search is done for it and not timed.
        listed = sorted([*folder.rglob("CMakeLists.txt"), *folder.rglob("*.cmake")])
        peers: list[Command] = [[find("cmakefmt"), "--check", "--keep-going", folder]]
        peers.append([find("cmakelint"), *filter(Path.is_file, listed)])
        results.append([*timer.best_ms([[linter, folder], *peers]), peak_mb([linter, folder])])
        show(folder.name, *results[-1])
    *times, memory = zip(*results, strict=True)
    ours, formatter, peer = map(sum, times)
    show(f"all {len(folders)}", ours, formatter, peer, max(memory))


def commands(linter: Path, folders: Sequence[Path], timer: Timer, scratch: Path) -> None:
    """Every other command and format, summed over the folders."""
    log = scratch / "build.log"
    log.write_text(LOG)
    variants = ["", "--diff", "--diff --cuda-version 12.9", "targets", f"diagnose {log}"]
    variants += [f"--output-format {name}" for name in ("concise", "json", "sarif", "github")]
    times = [timer.best_ms([[linter, *variant.split(), folder] for variant in variants]) for folder in folders]
    totals = [sum(column) for column in zip(*times, strict=True)]
    header("Command", "Sum, ms", "x lint", "Worst folder, x lint")
    for index, variant in enumerate(variants):
        worst, folder = max((each[index] / each[0], folder.name) for each, folder in zip(times, folders, strict=True))
        name = re.sub(r" /.*", "", variant) or "lint"
        row([f"`{name}`", totals[index], totals[index] / totals[0], f"{worst:.1f} ({folder})" if index else ""])


def startup(linter: Path, timer: Timer, scratch: Path) -> None:
    """Small jobs, beside a process that does nothing."""
    jobs: dict[str, Command] = {"`true`": [find("true")], "`--version`": [linter, "--version"]}
    for name, tree in ("modern", generate.targets(1)), ("legacy", generate.legacy_targets(1)):
        folder = generate.write({**tree, ".git/HEAD": ""}, scratch / name)
        jobs[f"Hook, one-file {name} project"] = [linter, folder / "CMakeLists.txt"]
    jobs |= {"`explain RULE`": [linter, "explain", "missing-pic"], "`explain`": [linter, "explain"]}
    times = replace(timer, runs=100 * timer.runs).best_ms(list(jobs.values()))
    header("Job", "ms", "x empty process")
    for name, elapsed in zip(jobs, times, strict=True):
        row([name, f"{elapsed:.2f}", elapsed / times[0]])


def scaling(linter: Path, timer: Timer, scratch: Path) -> None:
    """Generated projects at two sizes."""
    header("Grows", "Sizes", "Lint, ms", "x time", "Peak, MB", "x memory", "`--diff`, x time")
    for name, (generator, size) in generate.GENERATORS.items():
        folders = [generate.write(generator(count), scratch / f"{name} {count}") for count in (size, 10 * size)]
        lints: list[Command] = [[linter, folder] for folder in folders]
        small, large, small_diff, large_diff = timer.best_ms([*lints, *([*lint, "--diff"] for lint in lints)])
        least, most = map(peak_mb, lints)
        sizes, times, memory = f"{size}, {10 * size}", f"{small:.1f}, {large:.1f}", f"{least:.0f}, {most:.0f}"
        row([name, sizes, times, large / small, memory, most / least, large_diff / small_diff])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="projects to time; generated ones if none is given")
    parser.add_argument("--only", choices=["peers", "commands", "startup", "scaling"], action="append")
    parser.add_argument("--runs", type=int, default=5, help="the fastest of this many counts (default: 5)")
    parser.add_argument("--binary", type=Path, help="time this file, and build nothing")
    parser.add_argument("--cpu", action="store_true", help="count all threads' CPU time, for a busy machine")
    options = parser.parse_args()
    timer = Timer(options.runs, options.cpu)
    if not options.binary:
        subprocess.run(["cargo", "build", "--release", "--locked"], cwd=CHECKOUT, check=True)
    linter = (options.binary or CHECKOUT / "target/release/cmake-cuda-lint").resolve()

    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        generated = (generate.write(generate.files(size), scratch / f"{size} folders") for size in (10, 100, 1000))
        folders = [folder.resolve() for folder in options.folders] or list(generated)
        parts = {
            "peers": lambda: compare(linter, folders, timer),
            "commands": lambda: commands(linter, folders, timer, scratch),
            "startup": lambda: startup(linter, timer, scratch),
            "scaling": lambda: scaling(linter, timer, scratch),
        }
        for part in options.only or parts:
            parts[part]()


if __name__ == "__main__":
    main()
