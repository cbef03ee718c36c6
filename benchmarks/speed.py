"""Speed and scale: beside the peers, on reranking, and on a pool of ten million words.

    pip install ".[bench]"
    xvfb-run -a python benchmarks/speed.py CORPORA

It takes about twenty minutes, most of them the peers', and 3 GB of disk.
"""

import argparse
import os
import platform
import tempfile
from pathlib import Path

PARTS = ["peers", "reranking", "scale"]


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        # The benchmark's projects are not to turn up among the user's recent ones, or backups.
        os.environ |= {f"XDG_{kind}_HOME": name for kind in ("CONFIG", "DATA", "CACHE")}
        run(Path(name))


def run(folder: Path) -> None:
    import corpora
    import latency
    import peers
    import scale

    from annotator_app.gui.shell.application import create_application

    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--corpus", nargs="+", choices=corpora.COLUMNS, default=corpora.MAIN)
    parser.add_argument("--words", type=int, default=10_000_000, help="in the large pool")
    arguments = parser.parse_args()
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    for name in arguments.corpus if "peers" in arguments.only else ():
        peers.compare(arguments.corpora, name)
    if arguments.only != ["peers"]:
        print(f"\nQt on {create_application().platformName()}\n{latency.HEADING}")
    if "reranking" in arguments.only:
        scale.measure_reranking(arguments.corpora, folder)
        scale.measure_idleness(folder / "en_ewt.roi")
    if "scale" in arguments.only:
        scale.measure_large_pool(arguments.corpora, folder, arguments.words)


if __name__ == "__main__":
    main()
