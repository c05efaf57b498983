"""Times every peer that this Python has on the work saved in a folder, one line of JSON each."""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

import with_numpy
import with_rbm
from peer import Peer

PEERS: dict[str, list[Callable[[Path], Peer]]] = {
    "energy": [with_numpy.energy],
    "free_energy": [with_numpy.free_energy],
    "confidences": [with_numpy.confidences],
    "rbm_cd": [with_rbm.pytorch],
    "exact_vbm": [with_numpy.exact_vbm],
}


def nanoseconds(peer: Peer, seconds: float) -> float:
    """CPU time a call, over enough calls to fill `seconds`, as Google Benchmark measures it."""
    calls, start = 0, time.process_time()
    while (spent := time.process_time() - start) < seconds:
        peer.run()
        calls += 1
    return 1e9 * spent / calls


def main(root: Path, seconds: float, check: bool) -> None:
    for folder in sorted(root.glob("*/*")):
        for make in PEERS.get(folder.parent.name, []):
            try:
                peer = make(folder)
            except ImportError:
                continue
            agrees, detail = peer.check(peer.run()) if check else (None, "")
            print(json.dumps({"work": folder.relative_to(root).as_posix(), "peer": peer.name,
                              "time": nanoseconds(peer, seconds), "agrees": agrees,
                              "detail": detail}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]), "--check" in sys.argv[3:])
