"""Which tables a folder holds, and the split that the names of files and folders stand for."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import Path

from san_core.errors import InputError

SPLITS = {"": "", "train": "train", "training": "train", "test": "test", "testing": "test"}
SPLITS |= dict.fromkeys(("val", "valid", "validation", "dev", "eval", "evaluation"), "val")
SPLITS |= dict.fromkeys(("holdout", "heldout"), "test")
ENDINGS = (".csv", ".jsonl", ".json", ".parquet", ".xlsx", ".tsv")
TABLES = [f"{stem}{ending}" for ending in ENDINGS for stem in ("questions", "metadata")]
TABLE_FOLDERS = ("data", "annotations")
# These may stand beside any split's name: test_tube/ and test_predictions.csv are no split.
FILLERS = {"data", "dataset", "set", "split", "metadata", "questions", "annotations", "qa", "vqa"}
FILLERS |= {"image", "images", "img", "imgs", "photos", "pics", "pictures"}
SHARD = re.compile(r"-\d+(-of-\d+(-[0-9a-f]+)?)?$")  # as in train-00000-of-00002


def split_named(name: str) -> str:
    """What a folder, a sheet or a file's stem says: "train", "val", "test" or nothing."""
    words = [w for w in re.split(r"[-_. ]+", SHARD.sub("", name.lower())) if w not in FILLERS]
    return SPLITS.get(words[0], "") if len(words) == 1 else ""


def _splits_among(names: Iterable[str]) -> dict[str, str]:
    """Folders may add numbers, as val2017 does, or words that they share: seg_train, seg_test."""
    found = {}
    for name in set(names):
        words = [word for word in re.findall(r"[^\W\d_]+", name.lower()) if word not in FILLERS]
        if word := next((word for word in words if word in SPLITS), None):
            words.remove(word)
            found[name] = SPLITS[word], tuple(words)
    training = {rest for split, rest in found.values() if split == "train"}
    shared = training & {rest for split, rest in found.values() if split != "train"}
    return {name: split for name, (split, rest) in found.items() if not rest or rest in shared}


def splits_by_folder(folders: Collection[Path]) -> dict[Path, str]:
    """The split of each folder of photos. A name that all of them lie under divides nothing.

    Nor does any, unless one is for training: valid/ and invalid/ are classes.
    """
    paths = {folder: Path(os.path.abspath(folder)).parts for folder in folders}  # noqa: PTH100
    shared = next(
        (at for at, names in enumerate(zip(*paths.values(), strict=False)) if len(set(names)) > 1),
        min(map(len, paths.values()), default=0),
    )
    named = _splits_among(name for names in paths.values() for name in names[shared:])
    splits = {
        folder: next(filter(None, map(named.get, names[shared:])), "")
        for folder, names in paths.items()
    }
    return splits if "train" in splits.values() else dict.fromkeys(splits, "")


def _entries(folder: Path) -> list[Path]:
    return sorted(entry for entry in folder.iterdir() if not entry.name.startswith("."))


def _own_table(folder: Path) -> list[Path]:
    files = {entry.name.lower(): entry for entry in _entries(folder) if entry.is_file()}
    return [files[name] for name in TABLES if name in files][:1]


def _split_tables(folder: Path) -> dict[Path, str]:
    """Such as train.csv, train-00000-of-00002.parquet, train/metadata.csv or train/0000.parquet."""
    entries, tables = _entries(folder), {}
    folders = [entry for entry in entries if entry.is_dir()]
    named = _splits_among(entry.name for entry in folders)
    for entry in entries:
        if entry.suffix.lower() in ENDINGS and (split := split_named(entry.stem)):
            tables[entry] = split
        elif split := named.get(entry.name, ""):
            shards = (file for file in _entries(entry) if file.suffix == ".parquet")
            tables |= dict.fromkeys(_own_table(entry) or shards, split)
    # A split is one table, or its shards. Otherwise the same rows could count twice.
    kinds = {(split, t.suffix if _is_shard(t) else t) for t, split in tables.items()}
    if twice := [split for split, times in Counter(s for s, _ in kinds).items() if times > 1]:
        both = " and ".join(os.path.relpath(t, folder) for t in tables if tables[t] == twice[0])
        raise InputError(f"{folder} has {both} for one split: move all but one away.")
    others = [e for e in entries if e.suffix == ".parquet" and _is_shard(e) and e not in tables]
    if not tables.keys() <= set(entries):  # where folders are splits, none is left out in silence
        others += [entry for entry in folders if entry.name not in named and _own_table(entry)]
    if tables and others:
        raise InputError(
            f"{others[0]} is not of train, validation or test: rename it, move it away, or put "
            "all rows in one table."
        )
    return tables


def _is_shard(table: Path) -> bool:
    numbered = SHARD.search(table.stem) or table.stem.isdecimal()
    return bool(numbered) or (table.suffix == ".parquet" and not split_named(table.stem))


def tables_in(folder: Path) -> dict[Path, str]:
    """Its one table, or else a table for each split, with the split of its rows."""
    if own := _own_table(folder):
        return {own[0]: ""}
    below = [e for e in _entries(folder) if e.name.lower() in TABLE_FOLDERS and e.is_dir()]
    return next(filter(None, map(_split_tables, [folder, *below])), {})
