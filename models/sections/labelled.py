"""Joins labels.tsv, which holds none of the public text, with what the model sees of that text."""

import csv
import functools
import io
import json
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
sys.path.append(str(HERE.parent / "rules"))

from references import download


@dataclass(frozen=True)
class Example:
    repository: str
    signs: list
    label: object
    weight: float = 1


@functools.cache
def cells(*place):
    """The longest cell of each row, which in a collection of files is the file."""
    csv.field_size_limit(10**9)
    return [max(row, key=len) for row in csv.reader(io.StringIO(download(*place) or "", newline=""))][1:]


def text_of(row, cache):
    if row["collection"] == "-":
        return download(cache, row["repository"], row["commit"], row["path"])
    path, number = row["path"].split("#")
    files = cells(cache, row["collection"], row["commit"], path)
    return files[int(number)] if files else None


def lines(ranges):
    found = re.findall(r"(\d+)(?:-(\d+))?", ranges)
    return {line for first, last in found for line in range(int(first), int(last or first) + 1)}


def read(table, cache):
    """The names of the triggers, and the examples for each question: spare, duty and trigger."""
    with open(table, encoding="utf-8") as file:
        rows = [(row, text) for row in csv.DictReader(file, delimiter="\t") if (text := text_of(row, cache))]
    command = ["cargo", "run", "-q", "--locked", "-p", "context-diet-diet", "--example", "section_evidence"]
    requests = "".join(json.dumps(text) + "\n" for _, text in rows)
    answers = subprocess.run(command, cwd=ROOT, input=requests, stdout=subprocess.PIPE, text=True, check=True)
    names, *documents = map(json.loads, answers.stdout.splitlines())
    spare, duty, trigger = [], [], []
    for (row, _), sections in zip(rows, documents, strict=True):
        move, maybe, duties = (lines(row[column]) for column in ("move", "maybe", "duty"))
        triggers = dict(re.findall(r"(\d+):(\S+)", row["triggers"]))
        example = functools.partial(Example, row["repository"])
        for section in sections:
            line = section["line"]
            if line > int(row["last"]):
                break
            label = 1 if line in move else 0.5 if line in maybe else 0
            spare.append(example(section["signs"], label, (min(max(section["bytes"], 100), 2500) / 500) ** 0.5))
            if str(line) in triggers:
                trigger.append(example(section["signs"], names.index(triggers[str(line)])))
            for statement in section["statements"]:
                # What stands in a section that stays is a faint example of a duty.
                is_duty = statement["line"] in duties
                weight = 10 if is_duty else 1 if label else 0.05
                duty.append(example(statement["signs"], int(is_duty or not label), weight))
    return names, spare, duty, trigger
