"""The papers' measures and splits, which the benchmarks' figures rest on."""

import numpy as np
import pytest
from sklearn.metrics import f1_score, roc_auc_score

from benchmarks.papers.clicks import auc, f1, read_split
from benchmarks.papers.ranking import quality, top_unseen
from benchmarks.papers.sequences import read_stages
from recommender.models.data import Ragged


def test_auc_and_f1_agree_with_scikit_learn_despite_ties():
    rng = np.random.default_rng(0)
    pairs, logits = rng.integers(2, size=(200, 3)), rng.integers(-3, 4, size=200)
    assert auc(pairs, logits) == pytest.approx(roc_auc_score(pairs[:, 2], logits))
    assert f1(pairs, logits) == pytest.approx(f1_score(pairs[:, 2], logits > 0))


def test_a_ranking_masks_the_seen_and_skips_users_without_targets():
    scores = np.tile([5.0, 4, 3, 2, 1], (2, 1))
    top = top_unseen(lambda users: scores[users], Ragged.from_lists([[0], []]), 3)
    assert top.tolist() == [[1, 2, 3], [0, 1, 2]]
    measured = quality(top, Ragged.from_lists([[1, 3], []]), ["Precision", "Recall", "MAP", "NDCG"], [3])
    assert list(measured.values()) == pytest.approx([2 / 3, 1, (1 + 2 / 3) / 2, 1.5 / (1 + 1 / np.log2(3))])


def test_sequences_are_cut_70_10_20(tmp_path):
    (tmp_path / "sequences_all.txt").write_text("7 9 8 7 6 5 4 3 2 1 0\n")
    (tmp_path / "kg_final.txt").write_text("0 0 10\n")
    tuning, testing = read_stages(tmp_path)
    assert (tuning.dataset.items.tolist(), tuning.targets.values.tolist()) == ([9, 8, 7, 6, 5, 4, 3], [2])
    assert (len(testing.dataset.items), testing.targets.values.tolist()) == (8, [1, 0])


def test_sequences_that_come_split_keep_their_split(tmp_path):
    (tmp_path / "train.txt").write_text("0 9 8 7 6 5 4 3\n1 2 3\n2 4\n")
    (tmp_path / "test.txt").write_text("2 5\n0 2 1 0\n\n")
    (tmp_path / "kg_final.txt").write_text("0 0 10\n")
    tuning, testing = read_stages(tmp_path)
    assert [testing.targets[user].tolist() for user in range(3)] == [[2, 1, 0], [], [5]]
    assert testing.dataset.items.tolist() == [9, 8, 7, 6, 5, 4, 3, 2, 3, 4]
    assert tuning.targets.values.tolist() == [3]


def test_no_held_out_pair_is_learnt_from(tmp_path):
    np.savetxt(tmp_path / "ratings_final.txt", [(0, item, item % 2) for item in range(100)], "%d")
    (tmp_path / "kg_final.txt").write_text("0 0 100\n")
    split = read_split(tmp_path)
    assert len(split.valid) == len(split.test) == 20
    assert set(split.dataset.items) == set(range(1, 100, 2)) - {*split.valid[:, 1], *split.test[:, 1]}
