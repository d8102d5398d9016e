"""Time MicroRTS-Py and JaxMARL's SMAX beside our matching cases, and print the ratios.

python benchmarks/peers.py [microrts] [smax]

Each peer is installed from PyPI, once, into a virtual environment of its own. MicroRTS-Py needs
Java. Run it on an idle machine.
"""

import json
import shutil
import subprocess
import sys
import venv
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from rts_baselines.speed.cases import FULL, MICRO, SMAX_FIGHTS, UNITS, chosen_cases
from rts_baselines.speed.clock import time_work
from rts_baselines.tables import as_text, table

TIMERS = Path(__file__).with_name("peer_timers")


class Peer(StrEnum):
    MICRORTS = "microrts"
    SMAX = "smax"


class Pairing(NamedTuple):
    ours: str  # a case of `rts-gym speed`
    setting: str  # the peer's map or scenario
    envs: int


# pip's arguments, a line for each call. gym-microrts asks for a Python and libraries of 2022.
INSTALLS = {
    Peer.MICRORTS: [
        "gym==0.23.1 JPype1==1.5.2 numpy==1.26.4 pillow",
        "--no-deps --ignore-requires-python gym-microrts==0.6.0",
    ],
    Peer.SMAX: ["jaxmarl==0.2.0 jax==0.10.2 jaxlib==0.10.2"],
}
SMAX_SCENARIOS = "3m", "2s3z", "3s5z", "10m_vs_11m", "27m_vs_30m"
PAIRINGS = {
    Peer.MICRORTS: [
        Pairing(f"{FULL} x64, random, 2 threads", "16x16", 24),
        Pairing(f"{FULL}, single", "16x16", 1),
        Pairing(f"{UNITS} x4, small, 1 tick", "64x64", 4),
        Pairing(f"{UNITS} x1, large, 1 tick", "128x128", 1),
    ],
    Peer.SMAX: [
        Pairing(f"{MICRO} x64, {ours}", theirs, 64)
        for ours, theirs in zip(SMAX_FIGHTS, SMAX_SCENARIOS, strict=True)
    ],
}


def installed(peer: Peer, folder: Path) -> Path:
    """The Python of the peer's virtual environment."""
    home = folder / peer
    python = home / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    finished = home / "ready"  # an installation that was cut short lacks it
    if not finished.exists():
        print(f"Installing {peer} in {home}", file=sys.stderr)
        venv.create(home, with_pip=True)
        for arguments in INSTALLS[peer]:
            command = [python, "-I", "-m", "pip", "install", "--quiet", *arguments.split()]
            subprocess.run(command, check=True, stdout=sys.stderr)
        finished.touch()
    return python


def their_rate(python: Path, peer: Peer, pairing: Pairing, seconds: float) -> float:
    arguments = map(str, (pairing.setting, pairing.envs, seconds))
    command = [python, "-I", TIMERS / f"time_{peer}.py", *arguments]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode:
        sys.exit(f"{peer} failed on {pairing.setting}:\n{result.stderr}")
    return float(result.stdout.split()[-1])  # both peers print notes of their own first


def comparisons(
    peer: Peer, folder: Path, only: str, seconds: float
) -> Iterator[dict[str, str | float]]:
    works = {case.name: case.work for _, case in chosen_cases(["all"])}
    for pairing in PAIRINGS[peer]:
        name = f"{peer} x{pairing.envs}, {pairing.setting}"
        if only in name:
            python = installed(peer, folder)
            print(f"Timing {name}", file=sys.stderr)
            ours = time_work(works[pairing.ours], seconds).per_second
            theirs = their_rate(python, peer, pairing, seconds)
            rates = {"ours": ours, "theirs": theirs, "ratio": ours / theirs}
            yield {"case": pairing.ours, "peer": name} | rates


def main(
    peers: Annotated[list[Peer] | None, typer.Argument(show_default="both")] = None,
    only: Annotated[str, typer.Option(help="Only rows with this in the peer's column.")] = "",
    seconds: Annotated[float, typer.Option(min=0.1, help="The least for each timing.")] = 4.0,
    folder: Annotated[Path, typer.Option(help="For the virtual environments.")] = Path(
        "~/.cache/rts-peers"
    ),
    as_json: Annotated[bool, typer.Option("--json")] = False,
) -> None:
    peers = peers or list(Peer)
    if Peer.MICRORTS in peers and not shutil.which("java"):
        sys.exit("MicroRTS-Py needs Java: install a runtime, or time only smax")
    rows = [row for peer in peers for row in comparisons(peer, folder.expanduser(), only, seconds)]
    if not rows:
        sys.exit(f"no row has {only!r} in the peer's column")
    if as_json:
        print(json.dumps(rows))
        return
    forms = "{case}", "{ours:,.0f}", "{peer}", "{theirs:,.0f}", "{ratio:.1f}"
    cells = [[form.format(**row) for form in forms] for row in rows]
    print(as_text(table(["Ours", "Steps/s", "Peer", "Steps/s", "Ratio"], cells)))


if __name__ == "__main__":
    typer.run(main)
