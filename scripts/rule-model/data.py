"""The labelled examples: our own, those composed from phrases, and lines of public repositories."""

import csv
import functools
import random
import re
import sys
import urllib.parse
import urllib.request
from dataclasses import dataclass, replace
from pathlib import Path

import opencc

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
HEADINGS = ["Notes", "Guidelines", "Rules", "Workflow", "Conventions", "规范", "说明", "ルール", "メモ"]
DOUBLES = re.compile("(drop|set|shred|commit|ship|cut|submit|run|log|put|stop|shut|skip|strip|format|bid|transfer)$")


@dataclass(frozen=True)
class Example:
    part: str
    # Examples of one group are never on both sides of a split.
    group: str
    text: str
    lines: range
    is_rule: bool
    is_converted: bool = False


def sections(path):
    """Each line of a file, with the `[header]` above it."""
    header = None
    for line in path.read_text().splitlines():
        if re.fullmatch(r"\[\w+\]", line):
            header = line[1:-1]
        elif line and header:
            yield header, line


def written(part, group, line, is_rule):
    last = line.count("⏎") + 1
    return Example(part, group, line.replace("⏎", "\n"), range(last, last + 1), is_rule)


def own():
    folders = {"unit": ROOT / "tests/protection/examples", "own": HERE / "examples", "own-test": HERE / "held-back"}
    for part, folder in folders.items():
        for path in sorted(folder.glob("*.txt")):
            for label, line in sections(path):
                yield written(part, line, line, label != "none")


def gerund(phrase):
    verb, _, rest = phrase.partition(" ")
    stem = verb + verb[-1] if DOUBLES.search(verb) else re.sub("(?<!e)e$", "", verb)
    return f"{stem}ing {rest}".strip()


def composed():
    chance = random.Random(1)
    pairings = [("restraining", "irreversible", 12), ("restraining", "reversible", 14), ("free", "irreversible", 3)]
    for path in sorted((HERE / "phrases").glob("*.txt")):
        phrases = {}
        for header, line in sections(path):
            phrases.setdefault(header, []).extend(line.split(" ¦ "))
        for frames, operations, count in pairings:
            for operation in phrases[operations]:
                for frame in chance.sample(phrases[frames], count):
                    line = frame.replace("{}", operation).replace("{ing}", gerund(operation))
                    if "⏎" not in line and chance.random() < 0.4:
                        line = f"## {chance.choice(HEADINGS)}⏎- {line}"
                    yield written("composed", operation, line, (frames, operations) == ("restraining", "irreversible"))


def public(cache):
    """The lines that labels.tsv refers to. Their files are downloaded into `cache`."""
    with open(HERE / "labels.tsv") as labels:
        for row in csv.DictReader(labels, delimiter="\t"):
            name = "/".join([row["repository"], row["commit"], row["path"]])
            path = cache / name
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                try:
                    urllib.request.urlretrieve(f"https://raw.githubusercontent.com/{urllib.parse.quote(name)}", path)
                except OSError as error:
                    print(f"Left out {name}: {error}", file=sys.stderr)
                    continue
            text = path.read_bytes().decode(errors="replace")
            for label in ("rule", "none"):
                for first, last in re.findall(r"(\d+)(?:-(\d+))?", row[label]):
                    lines = range(int(first), int(last or first) + 1)
                    yield Example(row["part"], row["repository"], text, lines, label == "rule")


CONVERTERS = [functools.cache(opencc.OpenCC(name).convert) for name in ("s2twp", "tw2sp")]


def in_other_script(example):
    """A Chinese example in the other script, or None."""
    lines = example.text.split("\n")
    near = slice(max(0, example.lines.start - 12), example.lines.stop - 1)
    own_text = "".join(lines[example.lines.start - 1 : near.stop])
    if re.search("[ぁ-ヶ]", "".join(lines[near])) or not re.search("[一-鿿]", own_text):
        return None
    convert = max(CONVERTERS, key=lambda convert: sum(a != b for a, b in zip(own_text, convert(own_text))))
    lines[near] = map(convert, lines[near])
    return replace(example, text="\n".join(lines), is_converted=True)


def examples(cache):
    originals = [*own(), *composed(), *public(cache)]
    return originals + [converted for converted in map(in_other_script, originals) if converted]
