"""The references of a table: those that it declares, and the guesses that a join bears out."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

from sqlobod.database import Database
from sqlobod.link import Link
from sqlobod.pipeline.observe import Observer
from sqlobod.progress import notice
from sqlobod.rules.reference import Reference
from sqlobod.rules.seam import Table
from sqlobod.schema.guesses import NAMED, UNNAMED, Keys
from sqlobod.schema.profile import Candidate, Profile
from sqlobod.settings import Settings
from sqlobod.storage.definition import Definition

MOST_PAIRED = 12  # references of one table, among which a pair may point at a key of two

Found = dict[Candidate, Candidate]  # each column that points at a key, with that key


def single_references(keys: Keys, table: Profile, database: Database) -> Found:
    declared = {name for link in table.declared.references for name in link.columns}
    found = {}
    for column in (each for each in table.candidates if each.feature.name not in declared):
        shares, guesses = list[float](), keys.guesses(column)
        for key, least in guesses:
            is_within = key.distinct.issuperset(column.values)  # the samples spare the join
            shares.append(1 if is_within else _share_with_parent([column], [key], database))
            if shares[-1] >= least:
                found[column] = key
                break
        if guesses and guesses[0].least == NAMED and column not in found:
            notice(
                f"{table.name}.{column.feature.name} is not checked against "
                f"{guesses[0].key.table.name}: only {max(shares):.0%} of its rows are there."
            )
    return found


class Junctions:
    """The tables whose key is two references, by the keys that those point at."""

    def __init__(self, found: dict[Profile, Found]) -> None:
        self._found = found
        self._by_keys: dict[frozenset[Candidate], list[Found]] = defaultdict(list)
        for table, own in found.items():
            pair = {column: key for column, key in own.items() if column.feature.name in table.key}
            if len(set(pair.values())) == len(table.key) == 2:
                self._by_keys[frozenset(pair.values())].append(pair)

    def __bool__(self) -> bool:
        return bool(self._by_keys)

    def references(self, table: Profile, database: Database) -> list[Link]:
        """An order's line has a part and a supplier, and the two together are on a price list."""
        links, own = [], self._found[table]
        for columns in combinations(list(own)[:MOST_PAIRED], 2):
            if {each.feature.name for each in columns} == set(table.key):
                continue
            for pair in self._by_keys.get(frozenset(own[each] for each in columns), [])[:1]:
                by_key = {key: column for column, key in pair.items()}
                theirs = [by_key[own[each]] for each in columns]
                if _share_with_parent(columns, theirs, database) >= UNNAMED:
                    links.append(link_of(columns, theirs))
        return links


def link_of(columns: Sequence[Candidate], key: Sequence[Candidate]) -> Link:
    own, theirs = (tuple(each.feature.name for each in side) for side in (columns, key))
    return Link(own, key[0].table.source, theirs)


def _share_with_parent(
    columns: Sequence[Candidate], key: Sequence[Candidate], database: Database
) -> float:
    """By the very join that the rule will make."""
    child, parent = columns[0].table, key[0].table
    table = Table(parent.source, tuple(each.feature for each in key), parent.relation)
    rule = Reference(features=tuple(each.feature for each in columns), parent=table, score=1)
    model = Definition(Settings(), rule.columns, list(rule.features), [rule])
    rows = database.dialect.sql.source(child.relation)
    observed = Observer(model, database.dialect).add_rules([rule]).sql(rows)
    query = database.render("pipeline/tally", observed=observed, flags=[rule.flag])
    ((filled, orphans),) = database.fetch(query)
    return float(1 - orphans / filled) if filled else 0
