"""Life in somebody else's process: signals, threads, forks and output."""

import os
import signal
import subprocess
import sys
import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import oracle
import pytest

import tilesolve as ts

ROOT = Path(__file__).parents[2]
PRELUDE = """
import os, signal, threading, time
import numpy as np, tilesolve as ts
hard = ts.generate("5x5", 4, seed=1)
endless = dict(algorithm="idastar", heuristic="manhattan")
def threads():
    return len(os.listdir("/proc/self/task"))
"""

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs /proc and fork")


def script(text, folder):
    source = PRELUDE + textwrap.dedent(text)
    arguments = [sys.executable, "-W", "ignore::DeprecationWarning", "-c", source]
    done = subprocess.run(arguments, capture_output=True, cwd=folder, timeout=120)
    assert done.returncode == 0, done.stderr.decode()
    return done


@on_linux
@pytest.mark.parametrize(
    "work",
    [
        "ts.solve_many(hard, **endless)",
        "ts.solve(hard[0], optimal=True, cache_dir='empty')",
        "ts.solve_many(hard, heuristic=lambda boards: np.zeros(len(boards)))",
        "ts.solve_many(hard, heuristic=lambda boards: time.sleep(100))",
        "ts.compare(hard, 'manhattan')",
        "ts.distance(hard, cache_dir='empty')",
        "ts.estimate(hard, 'pdb', cache_dir='empty')",
        "ts.dataset('6x6', depth=150)",
        "ts.generate('5x5', 1000, walk=10**9)",
    ],
)
def test_ctrl_c_ends_the_call_and_its_threads(work, tmp_path):
    script(
        f"""
        before = threads()
        signal.signal(signal.SIGINT, signal.default_int_handler)
        timer = threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT))
        timer.start()
        try:
            {work}
            raise SystemExit("it ended by itself")
        except KeyboardInterrupt:
            timer.join()
        deadline = time.monotonic() + 5
        while threads() > before:
            assert time.monotonic() < deadline, "a thread is left"
            time.sleep(0.01)
        assert ts.solve("867254301").path_length == 31
        """,
        tmp_path,
    )


@on_linux
def test_ctrl_c_ends_a_wait_for_a_silent_pipe(tmp_path):
    script(
        """
        signal.signal(signal.SIGINT, signal.default_int_handler)
        os.mkfifo("pipe")
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            ts.read("pipe")
            raise SystemExit("it ended by itself")
        except KeyboardInterrupt:
            pass
        """,
        tmp_path,
    )


@on_linux
def test_a_forked_child_solves_while_its_parent_does(tmp_path):
    script(
        """
        ts.solve("867254301")
        has_begun = threading.Event()
        options = dict(endless, progress=lambda done, total: has_begun.set())
        threading.Thread(target=ts.solve_many, args=[hard], kwargs=options, daemon=True).start()
        has_begun.wait()
        for _ in range(3):
            if (child := os.fork()) == 0:
                signal.alarm(60)
                lengths = ts.solve_many(ts.generate("3x3", 100, seed=1, depth=9))["path_length"]
                after, _ = ts.children(ts.dataset("3x3", 10, depth=9)["train"]["tiles"])
                is_right = ts.distance(after[:, 0]).min() >= 8
                os._exit(int(set(lengths) != {9} or not is_right))
            assert os.waitpid(child, 0)[1] == 0
        """,
        tmp_path,
    )


@on_linux
def test_it_prints_nothing_and_leaves_signals_alone(tmp_path):
    done = script(
        """
        def handled():
            with open("/proc/self/status") as status:
                return [line for line in status if line.startswith(("SigCgt", "SigIgn"))]
        before = handled()
        ts.solve_many(["123456708", "bad", "213456780"])
        ts.compare(["123456708"], "manhattan")
        ts.verify(ts.generate(), ["r"])
        assert handled() == before
        """,
        tmp_path,
    )
    assert (done.stdout, done.stderr) == (b"", b"")


def test_other_threads_run_during_a_call():
    ticks = []
    call = threading.Thread(
        target=ts.solve,
        args=[ts.generate("5x5", seed=1)[0]],
        kwargs={"algorithm": "idastar", "heuristic": "manhattan", "timeout": 0.5},
    )
    call.start()
    while call.is_alive():
        ticks.append(call.join(0.001))
    # If the GIL were held but for signals, there would be 20 ticks in a second.
    assert len(ticks) > 30


def test_calls_from_many_threads_do_not_mix():
    sets = [oracle.shuffled(300, 3, 3, seed) for seed in range(8)]
    with ThreadPoolExecutor(4) as pool:
        lengths = [table["path_length"].tolist() for table in pool.map(ts.solve_many, sets)]
    assert lengths == list(map(oracle.shortest, sets))


def test_progress_is_one_line_of_sys_stderr(capsys):
    ts.solve_many(ts.generate("3x3", 1500, seed=1), progress=True)
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert err.split("\r")[-1].startswith("[####################] 1,500/1,500 boards in ")


def test_progress_may_be_a_function():
    reports = []
    ts.solve_many(ts.generate("3x3", 20_000, seed=1), progress=lambda *it: reports.append(it))
    assert reports == sorted(reports)
    assert reports[-1] == (20_000, 20_000)


def test_the_command_has_its_own_name_and_statuses(program, tmp_path):
    def run(*arguments, text=""):
        return subprocess.run([program, *arguments], input=text, capture_output=True, text=True)

    assert run("judge", text="1 2 3 4 5 6 7 x 8").stdout == "r\n"
    assert run("--version").stdout == f"tilesolve {ts.__version__}\n"
    assert [run("solve", flag).returncode for flag in ("--board=1 1/2 0", "--nothing")] == [1, 2]


@on_linux
def test_the_command_saves_on_a_signal_and_says_how_to_go_on(program, tmp_path):
    board = " ".join(map(str, oracle.flat(ts.generate("5x5", seed=1))))
    flags = ["solve", "-a", "idastar", "--heuristic=manhattan", "--board", board, "-o", "rows.csv"]
    with subprocess.Popen([program, *flags], cwd=tmp_path, stderr=subprocess.PIPE) as child:
        while not os.listdir(tmp_path):
            with pytest.raises(subprocess.TimeoutExpired):
                child.wait(0.02)
        child.send_signal(signal.SIGTERM)
        assert b"run: tilesolve solve -a idastar" in child.communicate()[1]
    assert child.returncode == 143


def test_the_example_learns_and_compares(tmp_path, monkeypatch):
    example = ROOT / "examples" / "learned_heuristic.py"
    arguments = [sys.executable, example, "--size=3x3", "--depth=1-28", "--count=300"]
    # On a busy machine, the threads of BLAS mostly wait for each other.
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    done = subprocess.run(arguments, capture_output=True, text=True, cwd=tmp_path, check=True)
    lines = [line.split() for line in done.stdout.splitlines()]
    errors = {
        words[0]: float(words[1]) for words in lines if words[:1] in (["learned"], ["manhattan"])
    }
    assert errors["learned"] < errors["manhattan"]
