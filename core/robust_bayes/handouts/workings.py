"""The workbook's formulas: from one row of raw values to its probability, through columns and tables."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from ..answers import Json
from ..errors import RocError
from ..messages import tr
from ..phrases import quoted
from ..scorecards import Profiles
from ..tables import normalized, parse_number
from .excel import GAP, Value, number, text, translated

ROW = "\0"  # stands for the row's number, in every formula
PASTED = "Cases!$C:$ALM"  # a thousand columns, after the two of the answers
_DIGITS = 4
_BEYOND = 1e-6  # ">100" lies this share beyond 100


def letters(column: int) -> str:
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


class Workings:
    """`columns` has each formula with the number of cells that it fills, and `tables` has the rows of constants."""

    def __init__(self, model: Json, profiles: Profiles | None) -> None:
        self.columns: list[tuple[str, int]] = []
        self.tables: list[Sequence[Any]] = []
        self._model = model
        self._refusals: list[tuple[str, str]] = []  # conditions under which there is no answer, and why
        self._doubts: list[tuple[str, str]] = []
        self._cells = {field["name"]: self._read(field) for field in model["fields"]}
        for formula in model["derived"]:
            self._cells[formula["name"]] = self._derived(formula)
        for formula in model["filters"]:
            if all(read["name"] in self._cells for read in formula["reads"]):
                fails = f"IFERROR({self._value_of(formula).number}=0,FALSE)"
                self._refusals.append((fails, tr("only for {condition}", condition=formula["text"])))
        self._states = list(map(self._state, model["attributes"]))
        chance = self._chance(self._scores(profiles))
        refusal = self._joined(self._refusals)
        self.probability = self._keep(f'IF({refusal}="",{chance},"")')
        self.check = self._keep(f"MID({refusal}&{self._joined(self._doubts)},3,250)")

    def _keep(self, formula: str, width: int = 1) -> str:
        first = sum(own for _, own in self.columns)
        self.columns.append((formula, width))
        return f"{letters(first)}{ROW}" + (f":{letters(first + width - 1)}{ROW}" if width > 1 else "")

    def _table(self, rows: Sequence[Sequence[Any]]) -> str:
        first = len(self.tables) + 1
        self.tables += rows
        return f"Model!$A${first}:${letters(len(rows[0]) - 1)}${len(self.tables)}"

    def _list(self, items: Sequence[Any]) -> str:
        return self._table([[item] for item in items])

    def _joined(self, remarks: Sequence[tuple[str, str]]) -> str:
        parts = [self._keep(f'IF({condition},{text("; " + words)},"")') for condition, words in remarks]
        return self._keep("&".join(parts) or '""')

    def _looked_up(self, cell: str, pairs: Sequence[Sequence[Any]], is_exact: bool = False) -> str:
        """One more than the number that goes with the cell's value, or 0. MATCH would take "?" for a wildcard."""
        rows = [(key if is_exact else normalized(key), value + 1) for key, value in pairs]
        rows += [(own, value) for key, value in rows if (own := parse_number(key)) is not None]
        if not rows:
            return "0"
        keys, values = (self._list(column) for column in zip(*rows, strict=True))
        is_same = f"EXACT({keys},{cell})" if is_exact else f"({keys}=IF(ISNUMBER({cell}),{cell},LOWER({cell})))"
        return f'SUMPRODUCT(MAX({is_same}*(({keys}<>"")+({cell}="")>0)*{values}))'

    def _is_missing(self, cell: str, missing: Json) -> str:
        codes = [(str(code), 0) for code in (*missing["words"], *missing["numbers"]) if code != ""]
        return f"OR({self._looked_up(cell, codes)}>0" + (f',{cell}="")' if "" in missing["words"] else ")")

    def _read(self, field: Json) -> str:
        """The cell under its heading, as a number or as trimmed text. INDEX keeps working when rows are deleted."""
        heading = re.sub(r"[~*?]", r"~\g<0>", field["name"])  # these are wildcards
        place = self._keep(f"MATCH({text(heading)},INDEX({PASTED},1,0),0)")
        self._refusals.append((f"ISERROR({place})", tr("no column {name}", name=field["name"])))
        raw = f"INDEX({PASTED},ROW(),{place})"
        cell = self._keep(f'IF(ISNUMBER({raw}),{raw},IFERROR(TRIM({raw}&""),""))')
        if field["kind"] == "choice":
            return cell
        limit = f"VALUE(MID({cell},2,99))"
        side = f'((LEFT({cell})=">")-(LEFT({cell})="<"))'
        beyond = f"IF({side}=0,{cell},{limit}+{side}*{number(_BEYOND)}*IF({limit}=0,1,ABS({limit})))"
        cell = self._keep(f'IF(OR(ISNUMBER({cell}),{cell}=""),{cell},IFERROR(VALUE({cell}),IFERROR({beyond},{cell})))')
        is_missing = self._keep(self._is_missing(cell, field["missing"]))
        if field["kind"] != "text":
            unreadable = f'AND(ISTEXT({cell}),{cell}<>"",NOT({is_missing}))'
            self._refusals.append((unreadable, tr("cannot read {name}", name=field["title"])))
        if field.get("limits"):
            low, high = map(number, field["limits"])
            is_far = f"AND(ISNUMBER({cell}),NOT({is_missing}),OR({cell}<{low},{cell}>{high}))"
            self._doubts.append((is_far, tr("{name} is far outside the training range", name=field["title"])))
        return cell

    def _value_of(self, formula: Json) -> Value:
        columns = {}
        for read in formula["reads"]:
            cell = self._cells[read["name"]]
            known = self._keep(f"IF({self._is_missing(cell, read['missing'])},{GAP},{cell})")
            meant = self._keep(self._looked_up(cell, read["numbers"]))
            own = self._keep(f"IF(ISNUMBER({known}),{known},IF({meant}>0,{meant}-1,VALUE({known})))")
            if read["isDate"]:  # no day of Excel's has eight digits, as 20261231 has
                parts = f"INT({own}/10000),MOD(INT({own}/100),100),MOD({own},100)"
                own = self._keep(f"IF({own}>10^7,DATE({parts}),{own})")
            word = self._keep(f"IF(ISTEXT({known}),LOWER({known}),{GAP})")
            columns[read["spelled"]] = Value(own, word, "date" if read["isDate"] else "plain")
        return translated(formula["tree"], columns, self._keep)

    def _derived(self, formula: Json) -> str:
        value = self._value_of(formula)
        if value.kind == "date":
            raise RocError(
                tr("A workbook cannot work out {formula}, which gives a date.", formula=quoted(formula["text"]))
            )
        return self._keep(value.as_a_cell)

    def _state(self, attribute: Json) -> str:
        """From 1: the states, the gap unless it is one, and a value that was never seen."""
        cell = self._cells[attribute["name"]]
        unseen = attribute["size"] + 2
        if attribute["kind"] == "continuous":
            below = f"SUMPRODUCT(--({self._list(attribute['cuts'])}<{cell}))" if attribute["cuts"] else "0"
            state = f"IF(ISNUMBER({cell}),1+{below},{unseen})"
        else:
            found = self._keep(self._looked_up(cell, attribute["keys"], attribute["isExact"]))
            state = f"IF({found}>0,{found},{self._nearest(cell, attribute) or unseen})"
        state = self._keep(f"IF({self._is_missing(cell, attribute['missing'])},{attribute['gap'] + 1},{state})")
        if attribute["kind"] != "continuous":
            self._doubts.append((f"{state}={unseen}", tr("{name} is rare or new", name=attribute["title"])))
        return state

    def _nearest(self, cell: str, attribute: Json) -> str:
        """A new decimal of an ordinal attribute takes the nearest state. A new whole number may be a code."""
        known = sorted((own, state) for key, state in attribute["keys"] if (own := parse_number(key)) is not None)
        if attribute["kind"] != "ordinal" or len(known) < 2:
            return ""
        middles = self._list([(low + high) / 2 for (low, _), (high, _) in pairwise(known)])
        nearest = f"INDEX({self._list([state + 1 for _, state in known])},1+SUMPRODUCT(--({middles}<{cell})))"
        is_decimal = f"ISNUMBER({cell})" if any(own % 1 for own, _ in known) else f"N({cell})<>INT(N({cell}))"
        return f"IF({is_decimal},{nearest},{attribute['size'] + 2})"

    def _sides(self, effect: Json) -> list[str]:
        """The case's cell on each axis, from 0, or the axis's size where it has none."""
        sides = []
        for axis in effect["axes"]:
            cells = self._list([axis["size"] if cell is None else cell for cell in axis["cells"]])
            sides.append(self._keep(f"INDEX({cells},{self._states[axis['attribute']]})"))
        return sides

    def _row_in(self, effect: Json, sides: Sequence[str]) -> str:
        """The case's row of the effect's table, or the one after the last where it gives no evidence."""
        if len(sides) == 1:
            return f"{sides[0]}+1"
        rows, columns = (axis["size"] for axis in effect["axes"])
        return self._keep(
            f"1+IF(OR({sides[0]}={rows},{sides[1]}={columns}),{rows * columns},{sides[0]}*{columns}+{sides[1]})"
        )

    def _scores(self, profiles: Profiles | None) -> list[str]:
        """Each class's score."""
        model = self._model
        size = len(model["classes"])
        starts = np.add(model["classLower"], model["start"]["best"])
        sides = list(map(self._sides, model["effects"]))
        terms = [
            (self._table([*(row[2 * size :] for row in effect["table"]), [0] * size]), self._row_in(effect, own))
            for effect, own in zip(model["effects"], sides, strict=True)
        ]
        sums = [
            self._keep("+".join(f"INDEX({table},{row},{at + 1})" for table, row in terms) or "0") for at in range(size)
        ]
        if profiles is None or not profiles.slope or not terms:
            return [self._keep(f"{number(start)}+{own}") for start, own in zip(starts, sums, strict=True)]
        learned = model["profiles"]["start"]
        slope = number(profiles.slope)
        known = [self._keep(f"{number(start)}+{own}/{slope}") for start, own in zip(learned, sums, strict=True)]
        chances = self._over_profiles(profiles, known, sides)
        shifts = starts - profiles.slope * np.array(learned)
        return [
            self._keep(f"{number(shift)}+{slope}*LN({own}+1E-300)") for shift, own in zip(shifts, chances, strict=True)
        ]

    def _over_profiles(self, profiles: Profiles, known: Sequence[str], sides: Sequence[Sequence[str]]) -> list[str]:
        """Each class's chance, but for a common factor, with the unknown values as they probably are."""
        width = len(profiles.mixture.sizes)
        logs = [self._table([np.log(profiles.mixture.sizes).round(_DIGITS).tolist()])]
        scores = 1 if len(known) == 2 else len(known)
        moments: list[list[list[str]]] = [[[] for _ in range(scores)] for _ in range(2)]
        for effect, own in zip(self._model["effects"], sides, strict=True):
            if (chances := profiles.log_chances.get(effect["position"])) is not None:
                logs.append(f"INDEX({self._rounded(chances)},{own[0]}+1,0)")
            if (table := profiles.moments.get(effect["position"])) is not None:
                place = self._open_place(effect, own)
                for power, score in np.ndindex(2, scores):
                    rows = np.pad(table[:, power, score], ((1, 0), (0, 0)))
                    moments[power][score].append(f"INDEX({self._rounded(rows)},{place},0)")
        means, variances = (["+".join(terms) or "0" for terms in by_score] for by_score in moments)
        weights = f"EXP({'+'.join(logs)})"
        if scores == 1:
            log_odds = f"({known[1]}-{known[0]}+{means[0]})/SQRT(1+PI()/8*({variances[0]}))"
            return [self._keep(f"SUMPRODUCT({weights}/(1+EXP({sign}{log_odds})))") for sign in ("", "-")]
        means = [self._keep(f"{start}+{mean}", width) for start, mean in zip(known, means, strict=True)]
        return self._against_the_leader(weights, means, [self._keep(each, width) for each in variances], width)

    def _against_the_leader(
        self, weights: str, means: Sequence[str], variances: Sequence[str], width: int
    ) -> list[str]:
        tops = [self._keep(f"MAX({','.join(f'INDEX({mean},1,{at + 1})' for mean in means)})") for at in range(width)]
        top = f"{tops[0]}:{tops[-1]}"
        leading = "+".join(f"({mean}={top})*{own}" for mean, own in zip(means, variances, strict=True))
        doubt = self._keep(f"({leading})/({'+'.join(f'({mean}={top})' for mean in means)})", width)
        odds = [
            f"EXP(({mean}-{top})/SQRT(1+PI()/8*({own}+{doubt})))" for mean, own in zip(means, variances, strict=True)
        ]
        shares = self._keep(f"{weights}/({'+'.join(odds)})", width)
        return [self._keep(f"SUMPRODUCT({shares}*{own})") for own in odds]

    def _rounded(self, table: np.ndarray) -> str:
        return self._table(table.astype(float).round(_DIGITS).tolist())

    def _open_place(self, effect: Json, sides: Sequence[str]) -> str:
        """The case's row among the effect's moments, which start with a row of zeros for a known case."""
        rows = effect["axes"][0]["size"]
        if len(sides) == 1:
            return self._keep(f"IF({sides[0]}<{rows},1,2)")
        columns = effect["axes"][1]["size"]
        return self._keep(f"IF({sides[0]}<{rows},IF({sides[1]}<{columns},1,2+{sides[0]}),{2 + rows}+{sides[1]})")

    def _chance(self, scores: Sequence[str]) -> str:
        own = scores[self._model["target"]]
        return "1/({})".format("+".join(f"EXP(MIN({score}-{own},700))" for score in scores))
