"""Trains the section model, or with --score gives its figures by cross-validation."""

import argparse
import collections
import struct
import zlib
from pathlib import Path

import labelled
import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

WEIGHTS = labelled.ROOT / "crates/features/diet/src/model/weights.bin"
STEP, FOLDS, BIAS = 1 / 16, 5, 0
# For spare, duty and trigger: the inverse strength of the penalty, and how many weights are kept.
SETTINGS = [(4, 7000), (1, 3000), (15, 7000)]
# A sign that fewer repositories show tells of those, and of nothing else.
REPOSITORIES = 3


def matrix(examples, keys):
    column = {key: at for at, key in enumerate(keys)}
    cells = [(row, column[key], x) for row, it in enumerate(examples) for key, x in it.signs if key in column]
    rows, columns, strengths = zip(*cells, strict=True)
    return sparse.csr_matrix((strengths, (rows, columns)), shape=(len(examples), len(keys)))


def regress(signs, labels, weights, freedom):
    """A row of weights for each output, and the biases. A label of a half counts as half an example of each side."""
    if labels.max() <= 1:
        signs, weights = sparse.vstack([signs, signs]), np.r_[weights * labels, weights * (1 - labels)]
        labels = np.repeat([1, 0], len(labels))
    model = LogisticRegression(C=freedom, max_iter=600, tol=1e-5).fit(signs, labels, weights)
    return model.coef_, model.intercept_


def fit(examples, freedom, kept):
    """Keys, and for each output their weights in steps. The first key is that of the bias."""
    seen = collections.Counter(key for key, _ in {(key, it.repository) for it in examples for key, _ in it.signs})
    keys = np.array(sorted(key for key, count in seen.items() if count >= REPOSITORIES and key != BIAS))
    signs = matrix(examples, keys)
    labels, weights = np.array([it.label for it in examples]), np.array([it.weight for it in examples])

    def strongest(found, signs):
        worth = np.abs(found) * np.asarray(signs.power(2).sum(0)) ** 0.25
        return worth >= np.sort(worth, axis=None)[-min(kept, worth.size)]

    useful = strongest(regress(signs, labels, weights, freedom)[0], signs).any(0)
    found, biases = regress(signs[:, useful], labels, weights, freedom)
    steps = np.c_[biases, found * strongest(found, signs[:, useful])] / STEP
    return np.r_[BIAS, keys[useful]], steps.round().clip(-127, 127).astype(int)


def predicted(examples, settings):
    """Each example's sums, by a model that has not seen its repository."""
    folds = np.array([zlib.crc32(it.repository.encode()) % FOLDS for it in examples])
    sums = [None] * len(examples)
    for fold in range(FOLDS):
        keys, steps = fit([it for it, own in zip(examples, folds, strict=True) if own != fold], *settings)
        held = np.flatnonzero(folds == fold)
        found = (matrix([examples[at] for at in held], keys) @ steps.T + steps[:, 0]) * STEP
        for at, row in zip(held, found, strict=True):
            sums[at] = row
    return np.array(sums)


def score(spare, duty, trigger):
    sums, labels = predicted(spare, SETTINGS[0])[:, 0], np.array([it.label for it in spare])
    print(f"Spare: area under the curve {roc_auc_score(labels[labels != 0.5], sums[labels != 0.5]):.2f}")
    for chance in (0.5, 0.6, 0.7, 0.8):
        above = sums > np.log(chance / (1 - chance))
        print(f"  above {chance}: {above[labels == 1].mean():.0%} of moves; {(labels[above] == 0).mean():.0%} must stay")
    moving = np.array([it.weight >= 1 for it in duty])
    sums, labels = predicted(duty, SETTINGS[1])[moving, 0], np.array([it.label for it in duty])[moving]
    print(f"Duty: area under the curve {roc_auc_score(labels, sums):.2f}")
    for chance in (0.5, 0.7, 0.85):
        above = sums > np.log(chance / (1 - chance))
        print(f"  above {chance}: recall {above[labels == 1].mean():.0%}, precision {labels[above].mean():.0%}")
    odds, labels = np.exp(predicted(trigger, SETTINGS[2])), np.array([it.label for it in trigger])
    right, sure = odds.argmax(1) == labels, odds.max(1) / odds.sum(1) > 0.6
    print(f"Trigger: {right.mean():.0%} right; above 0.6 for {sure.mean():.0%}, of which {right[sure].mean():.0%}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cache", type=Path, help="the folder that the labelled files are downloaded into")
    parser.add_argument("--labels", type=Path, default=labelled.HERE / "labels.tsv")
    parser.add_argument("--score", action="store_true")
    arguments = parser.parse_args()
    names, *questions = labelled.read(arguments.labels, arguments.cache)
    if arguments.score:
        return score(*questions)
    models = [fit(examples, *settings) for examples, settings in zip(questions, SETTINGS, strict=True)]
    outputs = [zip(keys, row, strict=True) for keys, steps in models for row in steps]
    assert len(outputs) == 2 + len(names), "a trigger has no example"
    records = sorted((key, output, step) for output, own in enumerate(outputs) for key, step in own if step)
    packed = [struct.pack(">IBb", *record)[1:] for record in records]
    WEIGHTS.write_bytes(b"".join(map(bytes, zip(*packed, strict=True))))


if __name__ == "__main__":
    main()
