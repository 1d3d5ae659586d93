"""A function as the heuristic."""

import threading
import time

import numpy as np
import oracle
import pytest
from oracle import manhattan

import tilesolve as ts

BOARDS = ts.generate("3x3", 60, seed=1)


@pytest.mark.parametrize("batch", [1, 7, 1000])
def test_an_admissible_function_proves_paths_shortest(batch):
    table = ts.solve_many(BOARDS, heuristic=manhattan, batch=batch, admissible=True)
    oracle.assert_reach_the_goal(BOARDS, table["moves"])
    assert table["path_length"].tolist() == oracle.shortest(BOARDS)
    assert set(table["status"]) == {"optimal"}
    assert set(table["heuristic"]) == {"manhattan"}


@pytest.mark.parametrize("options", [{"algorithm": "greedy"}, {"algorithm": "beam"}])
@pytest.mark.parametrize("cost", ["unit", "heavy", "mtm"])
@pytest.mark.parametrize("batch", [1, 20])
def test_it_guides_greedy_search_and_a_beam(options, cost, batch):
    boards = oracle.shuffled(40, 2, 3, seed=1)
    boards = boards[[length is not None for length in oracle.shortest(boards)]]
    for model in (manhattan, lambda it: -manhattan(it), lambda it: 50 - manhattan(it)):
        table = ts.solve_many(boards, heuristic=model, batch=batch, cost=cost, **options)
        oracle.assert_reach_the_goal(boards, table["moves"])
        assert set(table["algorithm"]) == {options["algorithm"]}


def test_greedy_search_one_board_at_a_time_is_the_built_in_one():
    options = {"algorithm": "greedy", "columns": "moves,nodes_expanded"}
    ours = ts.solve_many(BOARDS, heuristic=manhattan, batch=1, **options)
    built_in = ts.solve_many(BOARDS, heuristic="manhattan", **options)
    for name in ours:
        assert ours[name].tolist() == built_in[name].tolist()


@pytest.mark.parametrize("width", [1, 5])
def test_a_beam_keeps_its_width_and_follows_the_truth(width):
    truth = np.array(oracle.shortest(BOARDS))
    table = ts.solve_many(BOARDS, heuristic=ts.distance, algorithm="beam", beam_width=width)
    assert table["path_length"].tolist() == truth.tolist()
    assert (table["nodes_expanded"] <= width * truth).all()
    assert (table["nodes_expanded"] > (width - 1) * truth / 2).all()


def test_nothing_is_called_optimal_on_a_functions_word():
    truth = np.array(oracle.shortest(BOARDS))
    table = ts.solve_many(BOARDS, heuristic=lambda boards: 5 * manhattan(boards), batch=3)
    oracle.assert_reach_the_goal(BOARDS, table["moves"])
    is_long = table["path_length"] > truth
    assert is_long.any()
    assert set(table["status"][is_long]) == {"solved"}
    assert (table["lower_bound"] <= truth).all()
    with pytest.raises(ValueError, match="unless it is admissible"):
        ts.solve_many(BOARDS, heuristic=manhattan, optimal=True)


@pytest.mark.parametrize("cost", ["heavy", "inverse", "sqrt", "mtm"])
def test_under_a_cost_it_finds_what_the_built_in_search_does(cost):
    boards = ts.generate("2x3", 10, seed=5)
    options = {"cost": cost, "columns": "moves,status,path_cost"}

    def half_of_the_truth(boards):
        return ts.solve_many(boards, algorithm="lookup", **options)["path_cost"] / 2

    table = ts.solve_many(boards, heuristic=half_of_the_truth, batch=50, admissible=True, **options)
    oracle.assert_reach_the_goal(boards, table["moves"])
    assert set(table["status"]) == {"optimal"}
    assert table["path_cost"].tolist() == ts.solve_many(boards, **options)["path_cost"].tolist()


def test_the_function_sees_few_large_arrays_on_the_calling_thread():
    calls = []

    def model(boards):
        calls.append((len(boards), boards.shape[1:], threading.get_ident()))
        return manhattan(boards).astype(np.float32)[:, None]

    table = ts.solve_many(BOARDS, heuristic=model, batch=1, columns=["nodes_expanded"])
    assert {call[1:] for call in calls} == {((3, 3), threading.get_ident())}
    # One search after another would take a call for each expansion.
    assert len(calls) < table["nodes_expanded"].sum() / 4


def test_rows_do_not_depend_on_their_company():
    options = {"heuristic": manhattan, "batch": 5, "weight": 2, "columns": "moves,nodes_expanded"}
    mixed = [*BOARDS[:5], *ts.generate("2x4", 5, seed=2), *ts.generate("4x4", 5, seed=2, walk=30)]
    together = ts.solve_many(mixed, **options)
    alone = [ts.solve(board, threads=1, **options) for board in mixed]
    assert together["moves"].tolist() == [result.moves for result in alone]
    assert together["nodes_expanded"].tolist() == [result.nodes_expanded for result in alone]


def test_a_function_may_call_the_package():
    def perfect(boards):
        return ts.solve_many(boards, columns=["path_length"])["path_length"]

    table = ts.solve_many(BOARDS[:5], heuristic=perfect, batch=1)
    assert table["nodes_expanded"].tolist() == oracle.shortest(BOARDS[:5])


def test_its_exception_reaches_the_caller_and_it_is_not_called_again():
    calls = []

    def model(boards):
        calls.append(boards)
        if len(calls) == 5:
            raise LookupError("my own")
        return manhattan(boards)

    with pytest.raises(LookupError, match="my own"):
        ts.solve_many(BOARDS, heuristic=model, batch=1)
    assert len(calls) == 5
    assert ts.solve("123456708").moves == "r"


@pytest.mark.parametrize(
    ("model", "why"),
    [
        (lambda boards: np.full(len(boards), np.nan), "NaN for [0-8]"),
        (lambda boards: np.ma.masked_all(len(boards)), "NaN"),
        (lambda boards: np.zeros(len(boards) + 1), "a number for each board"),
        (lambda boards: 3, "a number for each board"),
        (lambda boards: None, "gave None"),
        (lambda boards: ["far"] * len(boards), "far"),
    ],
)
def test_a_bad_answer_is_an_error(model, why):
    with pytest.raises(ValueError, match=why):
        ts.solve_many(BOARDS, heuristic=model)


@pytest.mark.parametrize("value", [-np.inf, -0.0, 1e300, np.inf])
def test_any_other_number_only_misleads(value):
    boards = ts.generate("2x3", 20, seed=3)
    table = ts.solve_many(boards, heuristic=lambda boards: np.full(len(boards), value))
    oracle.assert_reach_the_goal(boards, table["moves"])


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"algorithm": "idastar"}, "only astar"),
        ({"batch": 0}, "from 1 to"),
        ({"batch": -1}, "batch"),
        ({"batch": 2.5}, "batch"),
    ],
)
def test_options_that_a_function_cannot_honour_are_refused(options, why):
    with pytest.raises(ValueError, match=why):
        ts.solve_many(BOARDS, heuristic=manhattan, **options)


@pytest.mark.parametrize(
    ("limit", "why"),
    [({"max_nodes": 500}, "500 nodes"), ({"timeout": 0.02}, "time"), ({"memory": "40M"}, "memory")],
)
def test_limits_hold(limit, why):
    boards = [*ts.generate("5x5", 3, seed=4), *ts.generate("5x5", 1, seed=4, walk=6)]
    table = ts.solve_many(boards, heuristic=manhattan, batch=1000, **limit)
    assert table["status"].tolist()[:3] == ["limit"] * 3
    assert all(why in error for error in table["error"][:3])
    assert table["path_length"][3] == 6 or "timeout" in limit


def test_boards_share_the_functions_time():
    def slow(boards):
        time.sleep(0.005)
        return manhattan(boards)

    began = time.monotonic_ns()
    table = ts.solve_many(BOARDS, heuristic=slow, threads=1)
    assert 5e6 < table["time_ns"].sum() < time.monotonic_ns() - began


def test_compare_sets_functions_beside_names():
    heuristics = {"mine": manhattan, "built-in": "manhattan", "half": lambda it: manhattan(it) / 2}
    table = ts.compare(BOARDS[:15], heuristics, batch=10, admissible=True)
    assert table["heuristic"].tolist() == list(heuristics)
    assert table["mean_length"].tolist() == pytest.approx(
        [np.mean(oracle.shortest(BOARDS[:15]))] * 3
    )
    assert table["mean_initial_h"][0] == table["mean_initial_h"][1]
    assert table["mean_expanded"][2] > table["mean_expanded"][0]
    scores = ts.compare(BOARDS, [manhattan, "manhattan"], no_search=True)
    assert scores["mean_error"][0] == scores["mean_error"][1] > 0
