"""Learns a heuristic for the 15-puzzle, and compares it with the built-in ones on unseen boards.

Run it with: pip install . scikit-learn && python examples/learned_heuristic.py
"""

import argparse

import numpy as np
from numpy.typing import NDArray
from sklearn.neural_network import MLPRegressor

import tilesolve

Boards = NDArray[np.int16]


def features(boards: Boards) -> NDArray[np.float32]:
    """For each cell and each tile, 1 if the tile is there."""
    tiles = boards.reshape(len(boards), -1)
    return np.eye(tiles.shape[1], dtype=np.float32)[tiles].reshape(len(boards), -1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", default="4x4")
    parser.add_argument("--depth", default="1-55")
    parser.add_argument("--count", type=int, default=1500, help="how many boards at each depth")
    given = parser.parse_args()

    # Searching a test board takes far longer than learning from one, so the test set is small.
    sets = tilesolve.dataset(
        given.size, given.count, depth=given.depth, split=(94.8, 5, 0.2), seed=1, progress=True
    )
    train, validation, test = sets["train"], sets["validation"], sets["test"]

    network = MLPRegressor(hidden_layer_sizes=(128, 32), early_stopping=True, tol=1e-3)
    network.set_params(n_iter_no_change=3, random_state=1)
    network.fit(features(np.stack(list(train["tiles"]))), train["path_length"])

    def learned(batch: Boards) -> NDArray[np.float32]:
        return np.asarray(network.predict(features(batch)))

    errors = learned(np.stack(list(validation["tiles"]))) - validation["path_length"]
    print(f"On the validation set it is off by {np.abs(errors).mean():.1f} moves on average.\n")

    built_in = ["manhattan", "linear-conflict", "pdb"]
    figures = ["heuristic", "mean_error", "mean_length", "length_ratio", "mean_expanded"]
    print(
        tilesolve.compare(
            test, [learned, *built_in], known="path_length", batch=10, weight=1.5, columns=figures
        )
    )


if __name__ == "__main__":
    main()
