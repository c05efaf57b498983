"""Long work among signals, threads and processes."""

import concurrent.futures
import multiprocessing
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from tables import chain

import boltzlab
from boltzlab import BoltzmannMachine, _progress

pytestmark = pytest.mark.filterwarnings("ignore::boltzlab.BoltzlabWarning")
X = chain(2000, 16)
# Each would take many minutes.
ENDLESS = {
    "fit": lambda **more: BoltzmannMachine(hidden=50, epochs=10**6, **more).fit(X),
    "bootstrap": lambda **more: BoltzmannMachine(bootstrap=10**5, **more).fit(X),
    "compare": lambda **more: boltzlab.compare(X, [0, 1] * 1000, permutations=10**5, **more),
    "stability": lambda **more: boltzlab.stability(X, subsamples=10**5, **more),
}


def interrupt(work, **more):
    """The signal comes from a Python thread, which can send it only if the lock is free."""
    timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            work(**more)
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, previous)


def score(seed):
    return BoltzmannMachine(bootstrap=4, random_state=seed).fit(X[:200, :6]).edges_["low"].sum()


@pytest.mark.parametrize("name", ENDLESS)
def test_ctrl_c_stops_the_work_and_leaves_the_package_usable(name):
    before = score(0)
    interrupt(ENDLESS[name])
    assert score(0) == before


def test_progress_shows_only_for_long_work_and_if_wanted(capsys, monkeypatch):
    monkeypatch.setattr(_progress, "QUIET_SECONDS", 3600)
    interrupt(ENDLESS["fit"], verbose=True)
    monkeypatch.setattr(_progress, "QUIET_SECONDS", 0)
    interrupt(ENDLESS["fit"])  # This is no terminal.
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    interrupt(ENDLESS["fit"], verbose=False)
    assert capsys.readouterr() == ("", "")

    shown = []

    def stop_at_the_first_line(text):
        shown.append(text)
        if len(shown) == 1:
            raise KeyboardInterrupt

    monkeypatch.setattr(sys.stderr, "write", stop_at_the_first_line)
    with pytest.raises(KeyboardInterrupt):
        ENDLESS["fit"]()
    assert shown[0].startswith("\rboltzlab: ") and "%" in shown[0]
    assert "".join(shown[1:]) == "\r" + " " * (len(shown[0]) - 1) + "\r"


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_threads_and_forked_children_give_the_same_results():
    expected = [score(seed) for seed in range(4)]
    assert len(set(expected)) == 4
    with concurrent.futures.ThreadPoolExecutor(4) as threads:
        assert list(threads.map(score, range(4))) == expected
    with multiprocessing.get_context("fork").Pool(2) as children:
        assert children.map_async(score, range(4)).get(timeout=300) == expected


def test_python_exits_cleanly_while_a_daemon_thread_fits():
    script = """if True:
        import sys, threading, time
        sys.modules["sklearn"] = None  # For a quicker start.
        import boltzlab, tables

        class SlowExit:
            def __del__(self, sleep=time.sleep):
                sleep(0.2)

        slow = SlowExit()
        fit = boltzlab.BoltzmannMachine(hidden=50, epochs=10**6).fit
        threading.Thread(target=fit, args=[tables.chain()], daemon=True).start()
        time.sleep(0.2)
    """
    ended = subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parent,
                           capture_output=True)
    assert (ended.returncode, ended.stderr) == (0, b"")


def test_numpy_alone():
    subprocess.run([sys.executable, Path(__file__).with_name("numpy_alone.py"), "--hide-others"],
                   check=True)
