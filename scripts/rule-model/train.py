"""Trains src/protection/model/weights.bin. See docs/protection.md."""

import argparse
import json
import subprocess
import zlib
from pathlib import Path

import data
import numpy as np
from scipy import optimize, sparse, special

WEIGHTS = data.ROOT / "src/protection/model/weights.bin"
# These agree with src/protection/model.
BUCKETS, STEP, BENEFIT = 1 << 16, 1 / 64, 0.8

# How much an example of each part counts. The parts that aren't listed are held back.
PARTS = {"keyword": 1, "hard": 1, "lists": 1, "corpus": 2, "unit": 0.7, "own": 1.5, "composed": 0.12}
# The parts that must come out right, since tests check them.
REQUIRED = ["unit"]
# Missing a rule costs more than a false alarm, so a rule is whatever has log-odds above this.
THRESHOLD = -1.3
# The share of a second model that sees words alone. Without it the word lists' verdict drowns them out.
WORDING_SHARE = 0.3
FOLDS = 4


class Table:
    """One row for each way of reading a sentence. An example scores what its best row does."""

    def __init__(self, examples):
        wanted = {}
        for example in examples:
            wanted.setdefault(example.text, set()).update(example.lines)
        requests = "".join(json.dumps([text, sorted(lines)]) + "\n" for text, lines in wanted.items())
        command = ["cargo", "run", "--quiet", "--example", "rule_evidence"]
        output = subprocess.check_output(command, input=requests, text=True, cwd=data.ROOT)
        evidence = dict(zip(wanted, map(json.loads, output.splitlines())))
        self.listed, self.settled = np.zeros((2, len(examples)), bool)
        samples, owners = [], []
        for index, example in enumerate(examples):
            for statement in evidence[example.text]:
                if statement["lines"][0] < example.lines.stop and example.lines.start <= statement["lines"][1]:
                    self.listed[index] |= statement["listed"]
                    self.settled[index] |= statement["listed"] and not statement["samples"]
                    samples += statement["samples"]
                    owners += [index] * len(statement["samples"])
        self.owners = np.array(owners)
        wording, analysis = (matrix([sample[name] for sample in samples]) for name in ("wording", "analysis"))
        self.keys = np.union1d(wording.indices, analysis.indices)
        wording, analysis = wording[:, self.keys], analysis[:, self.keys]
        scale = sparse.diags(np.sqrt(130 / ((wording + analysis).getnnz(axis=1) + 30)).astype(np.float32))
        self.wording, self.all = scale @ wording, scale @ (wording + analysis)
        self.is_rule = np.array([example.is_rule for example in examples])

    def scores(self, weights):
        scores = np.full(len(self.is_rule), -np.inf)
        np.maximum.at(scores, self.owners, self.all @ weights)
        return np.where(self.settled, np.inf, scores + BENEFIT * self.listed)

    def fit(self, rows, counts, freedom, offsets=THRESHOLD, start=0, sharpness=3):
        """Logistic regression over a soft maximum of each example's rows. Each weight is held near `start`, the
        more loosely the greater its `freedom`."""
        kept = counts[self.owners] > 0
        rows = rows[kept]
        owners, firsts, owner_of = np.unique(self.owners[kept], return_index=True, return_inverse=True)
        is_rule, offsets, counts = self.is_rule[owners], np.broadcast_to(offsets, counts.shape)[owners], counts[owners]
        free = np.flatnonzero(freedom)
        base = rows @ (start + np.zeros(len(freedom)))
        rows = rows[:, free] @ sparse.diags(freedom[free]).astype(np.float32)

        def loss(change):
            logits = sharpness * (base + rows @ change.astype(np.float32))
            peaks = np.maximum.reduceat(logits, firsts)
            shares = np.exp(logits - peaks[owner_of])
            totals = np.add.reduceat(shares, firsts)
            scores = (peaks + np.log(totals)) / sharpness + offsets
            errors = (counts * (special.expit(scores) - is_rule) / totals)[owner_of] * shares
            cost = counts @ np.logaddexp(0, np.where(is_rule, -scores, scores)) + change @ change / 2
            return cost, rows.T @ errors.astype(np.float32) + change

        options = {"maxiter": 60, "maxcor": 6}
        change = np.zeros(len(freedom))
        change[free] = optimize.minimize(loss, change[free], jac=True, method="L-BFGS-B", options=options).x
        return start + freedom * change

    def train(self, counts):
        """The weights, and which features have a bucket to keep one in."""
        present = (self.all > 0).T
        rules, others = (present @ (counts * side)[self.owners] for side in (self.is_rule, ~self.is_rule))
        # Features that lean one way in the data are let grow more freely.
        lean = 0.7 + 0.3 * np.abs(np.log((rules + 2) / (others + 2) * (others + 2).sum() / (rules + 2).sum()))

        def blend(kept):
            whole = self.fit(self.all, counts, 0.55 * lean * kept)
            return (1 - WORDING_SHARE) * whole + WORDING_SHARE * self.fit(self.wording, counts, 1.1 * kept)

        worth = np.abs(blend(rules + others > 0)) * np.sqrt(rules + others)
        ranked = np.argsort(-worth)[: np.count_nonzero(worth)]
        kept = np.zeros(len(worth), bool)
        kept[ranked[np.unique(self.keys[ranked] % BUCKETS, return_index=True)[1]]] = True
        return blend(kept), kept


def matrix(rows):
    keys = np.fromiter((key for row in rows for key in row), np.int32)
    starts = np.cumsum([0, *map(len, rows)])
    return sparse.csr_matrix((np.ones(len(keys), np.float32), keys, starts), (len(rows), 1 << 24))


def rounded(weights):
    return np.clip(np.round(weights / STEP), -127, 127) * STEP


def learn(table, counts, is_required):
    """The trained weights, rounded, and moved as little as it takes to get every required example right."""
    weights, kept = table.train(counts)
    result, pressure = rounded(weights), np.zeros(len(counts))
    for _ in range(60):
        margins = table.scores(result) * np.where(table.is_rule, 1, -1)
        wrong = is_required & (counts > 0) & np.isfinite(margins) & (margins < 0.05)
        if not wrong.any():
            return result
        pressure[wrong] = 1.5 * pressure[wrong] + 0.01
        result = rounded(table.fit(table.all, pressure, 1.0 * kept, BENEFIT * table.listed, weights, sharpness=20))
    raise SystemExit("Some required examples can't be learnt.")


def report(table, found, parts, names):
    for name in names:
        chosen = parts == name
        rules = table.is_rule & chosen
        figures = [
            f"{title} {(it & rules).sum() / rules.sum():.3f} {(it & rules).sum() / (it & chosen).sum():.3f}"
            for title, it in (("word lists", table.listed), ("with the model", found))
        ]
        print(f"{name:12} {chosen.sum():5} lines {rules.sum():5} rules   recall, precision:", "   ".join(figures))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cache", type=Path, help="a folder for the downloaded files, outside this repository")
    parser.add_argument("--validate", action="store_true", help="cross-validate, and write nothing")
    parser.add_argument("--test", action="store_true", help="also score the held-back parts")
    options = parser.parse_args()
    examples = data.examples(options.cache)
    table = Table(examples)
    counts = np.array([PARTS.get(it.part, 0) * (0.5 if it.is_converted else 1) for it in examples])
    parts = np.array(["" if it.is_converted else it.part for it in examples])
    is_required = np.isin(parts, REQUIRED)
    if options.validate:
        folds = np.array([zlib.crc32(it.group.encode()) % FOLDS for it in examples])
        scores = [table.scores(learn(table, counts * (folds != fold), is_required)) for fold in range(FOLDS)]
        return report(table, np.choose(folds, scores) > 0, parts, PARTS)
    weights = learn(table, counts, is_required)
    buckets, keys = np.zeros((BUCKETS, 2), np.uint8), table.keys[weights != 0]
    steps = np.round(weights[weights != 0] / STEP).astype(int)
    buckets[keys % BUCKETS] = np.column_stack([keys // BUCKETS, steps % 256])
    WEIGHTS.write_bytes(buckets.tobytes())
    held_back = sorted(set(parts) - {"", *PARTS}) if options.test else []
    report(table, table.scores(weights) > 0, parts, [*PARTS, *held_back])


if __name__ == "__main__":
    main()
