"""The array functions, and datasets."""

import itertools
import subprocess

import numpy as np
import oracle
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import tilesolve as ts

FUNCTIONS = [
    ts.children,
    ts.distance,
    ts.is_solvable,
    lambda boards: ts.step(boards, 0),
    lambda boards: ts.estimate(boards, "manhattan"),
]


@pytest.mark.parametrize("shape", [(2, 2), (3, 3), (4, 4), (5, 5), (2, 8), (3, 2), (9, 11)])
def test_children_and_steps_are_the_replayed_moves(shape):
    boards = oracle.shuffled(600, *shape, seed=1)
    after, legal = ts.children(boards)
    for board, four, are_legal in zip(map(oracle.flat, boards), after, legal, strict=True):
        wanted = [oracle.replay(board, shape[1], move) for move in "udlr"]
        assert are_legal.tolist() == [it is not None for it in wanted]
        assert [oracle.flat(child) for child in four] == [it or board for it in wanted]
    moves = np.random.default_rng(1).integers(4, size=len(boards))
    letters = ["udLR"[move] for move in moves]
    for given in (moves, moves[:, None], letters, "".join(letters), pd.Series(letters)):
        assert (ts.step(boards, given) == after[np.arange(len(boards)), moves]).all()
    flat = boards.reshape(len(boards), -1)
    assert (ts.step(flat, "l", size=shape) == after[:, 2].reshape(flat.shape)).all()
    assert (ts.estimate(flat, "manhattan", size=shape) == oracle.manhattan(boards)).all()


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u2", ">i4", "u4", "i8", "q", ">u8", "f4"])
def test_any_type_and_layout(dtype):
    boards = oracle.shuffled(50, 3, 3, seed=2).astype(dtype)
    for view in (boards, boards[::-3], np.asfortranarray(boards), boards[:0]):
        wanted = [-1 if it is None else it for it in oracle.shortest(view)]
        assert ts.distance(view).tolist() == ts.distance(view.reshape(-1, 9)).tolist() == wanted
        assert ts.is_solvable(view).tolist() == [it >= 0 for it in wanted]
        after = ts.step(view, np.zeros(len(view), int))
        assert (after == ts.children(view.astype(int))[0][:, 0]).all()
        assert after.itemsize == view.itemsize or dtype == "f4"


@pytest.mark.parametrize("shape", [(2, 2), (2, 3), (3, 2)])
def test_every_board_of_a_small_shape_under_any_goal(shape):
    boards = np.array(list(itertools.permutations(range(shape[0] * shape[1])))).reshape(-1, *shape)
    goal = oracle.shuffled(1, *shape, seed=3)[0]
    truth = np.array(
        [-1 if it is None else it for it in oracle.shortest(boards, oracle.flat(goal))]
    )
    assert (ts.distance(boards.reshape(len(boards), -1), goal=goal) == truth).all()
    assert (ts.is_solvable(boards, goal=goal) == (truth >= 0)).all()
    homes = np.argsort(goal, axis=None)[boards]
    rows, columns = np.indices(shape)
    away = abs(homes // shape[1] - rows) + abs(homes % shape[1] - columns)
    manhattan = (away * (boards > 0)).sum(axis=(1, 2))
    assert (ts.estimate(boards, "manhattan", goal=goal) == manhattan).all()
    for name in ("misplaced", "gaschnig", "linear-conflict", "walking-distance", "pdb"):
        values = ts.estimate(boards, name, goal=goal)
        assert (values <= truth)[truth >= 0].all()
        assert ((values == -1) == ((truth < 0) & (name == "pdb"))).all()


@pytest.mark.parametrize(
    "name", ["linear-conflict", "pdb(1 2 3 4/5 6 7/8 9 10 11)", "max(manhattan,pdb(1 2 5))"]
)
@pytest.mark.parametrize(("size", "goal"), [("4x4", "last"), ("3x5", "snail")])
def test_an_estimate_is_where_a_search_starts(name, size, goal):
    boards = ts.generate(size, 300, goal=goal, seed=4)
    options = {"algorithm": "idastar", "heuristic": name, "max_nodes": 1, "goal": goal}
    wanted = ts.solve_many(boards, columns="initial_h", **options)["initial_h"]
    assert ts.estimate(boards, name, goal=goal).tolist() == wanted.tolist()


def test_a_distance_that_takes_a_search_is_proven_or_an_error():
    boards, depths = ts.generate("2x5", 4, depth=[0, 3, 6], unsolvable=0.25, return_depths=True)
    assert ts.distance(boards).tolist() == depths.tolist()
    assert set(depths) == {-1, 0, 3, 6}
    with pytest.raises(ValueError, match=r"row 2 .* 10 nodes"):
        ts.distance([*boards[:2], *ts.generate("2x5", seed=1)], max_nodes=10)


@pytest.mark.parametrize("function", FUNCTIONS)
@pytest.mark.parametrize(
    ("tile", "why"),
    [
        (4, "tile 4 appears twice"),
        (9, "tile 9 is too high"),
        (-1, "-1 is not a tile"),
        (2**16 + 8, "65544 is not a tile"),
        (8.5, "8.5 is not a tile"),
        (np.nan, "nan is not a tile"),
        (None, "None is not a tile"),
    ],
)
def test_a_bad_board_is_named_by_its_row(function, tile, why):
    boards = oracle.shuffled(1000, 3, 3, seed=5).tolist()
    boards[900] = [[1, 2, 3], [4, 5, 6], [7, tile, 0]]
    with pytest.raises(ValueError, match=f"row 900 .*{why}"):
        function(boards)


@pytest.mark.parametrize(
    ("work", "why"),
    [
        (lambda: ts.children([1, 2, 3, 0]), "for one board"),
        (lambda: ts.children(np.arange(16).reshape(4, 4)), "is one board"),
        (lambda: ts.children([[1, 2, 3, 4, 5, 0]]), "give size="),
        (lambda: ts.children([[1, 2, 3, 0], [1, 2, 0]]), "row 1 .* one shape"),
        (lambda: ts.children([[[1, 2, 3, 0]]]), "cannot be 1x4"),
        (lambda: ts.children([[1, 2, 3, 0]], size="3x3"), "does not hold 3x3"),
        (lambda: ts.children(np.ma.masked_equal([[1, 2, 3, 0]], 3)), "row 0"),
        (lambda: ts.distance([[[1, 2], [3, 0]]], goal="1 2 3/4 5 0"), "goal"),
        (lambda: ts.estimate([[1, 2, 3, 0]], "manhatan"), "did you mean 'manhattan'"),
        (lambda: ts.step([[1, 2, 3, 0]] * 2, [0]), "2 boards"),
        *[
            (lambda moves=moves: ts.step([[1, 2, 3, 0]] * 2, moves), "row 1 .* is not a move")
            for moves in ([0, 4], [0, -1], [0, 256], [0, 0.5], [0, None], "ux", ["u", "ur"], "ué")
        ],
    ],
)
def test_a_bad_array_gets_its_cause(work, why):
    with pytest.raises(ValueError, match=why):
        work()


@pytest.mark.parametrize("size", ["3x3", "2x4"])
def test_a_dataset_is_the_commands_in_every_form(program, tmp_path, size):
    sets = ts.dataset(size, 20, depth=range(10, 15), split=(50, 25, 25), seed=1)
    flags = [f"--size={size}", "--count=20", "--depth=10-14", "--split=50,25,25", "--seed=1"]
    for kind in ("parquet", "npz"):
        arguments = [program, "dataset", *flags, f"--format={kind}", "-o", tmp_path / kind]
        subprocess.run(arguments, check=True)
    for name, table in sets.items():
        path = tmp_path / "parquet" / f"{name}.parquet"
        assert {key: it.tolist() for key, it in table.items()} == pq.read_table(path).to_pydict()
        with np.load(tmp_path / "npz" / f"{name}.npz") as arrays:
            assert oracle.shortest(arrays["tiles"]) == arrays["path_length"].tolist()
            assert arrays["best_mask"].tolist() == table["best_mask"].tolist()
            assert arrays["tiles"].reshape(len(table["tiles"]), -1).tolist() == list(table["tiles"])
        lengths = table["path_length"].tolist()
        assert ts.solve_many(path)["path_length"].tolist() == lengths
        frames = [table, pd.DataFrame(table), pl.DataFrame(table), pa.table(table)]
        for frame in (*frames, pd.read_parquet(path), pl.read_parquet(path), pq.read_table(path)):
            assert ts.solve_many(frame)["path_length"].tolist() == lengths
            assert ts.distance(frame["tiles"], size=size).tolist() == lengths
            alone = {"tiles": frame["tiles"], "path_length": frame["path_length"]}
            assert ts.solve_many(alone, size=size)["path_length"].tolist() == lengths


def test_exclude_takes_boards_in_any_form(tmp_path):
    every = ts.generate("2x3", all=True)
    barred, path = every[5:], tmp_path / "barred.npy"
    np.save(path, barred)
    texts = ts.solve_many(barred)["board"]
    for exclude in (
        barred,
        barred.reshape(-1, 6),
        barred.tolist(),
        list(barred),
        texts,
        iter(texts),
        pd.DataFrame({"board": texts}),
        path,
        [str(path)],
        [barred[:100], barred[100:], barred[:0]],
        {"train": {"board": barred[:100]}, "test": {"board": barred[100:]}},
        [barred[:100], path],
    ):
        assert ts.generate("2x3", all=True, exclude=exclude).tolist() == every[:5].tolist()
    assert len(ts.generate("2x3", all=True, exclude=[])) == len(every)
    with pytest.raises(ValueError, match="2: tile 1 appears twice"):
        ts.generate("2x2", exclude=np.array([[1, 2, 3, 0], [1, 1, 3, 0]]))


def test_generate_finds_the_depths_of_any_boards():
    boards, depths = ts.generate("3x3", 20, walk=30, return_depths=True)
    assert depths.tolist() == oracle.shortest(boards)
