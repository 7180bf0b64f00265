"""What the engine has to tell the user: errors, notes, and the remedies that they offer."""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple, TypeVar

from .messages import Later, tr

T = TypeVar("T")


class Action(Enum):
    """What a remedy does: the text of its button in the wizard, and its flag on the command line, or a whole hint."""

    DECLARE_MISSING = Later("Treat as missing"), "--missing"
    KEEP_MARKER = Later("It is a real value"), "--not-missing"
    KEEP_SPELLINGS = Later("Keep them apart"), "--exact"
    USE_COLUMN = Later("Use it anyway"), "--kind"
    IGNORE_COLUMN = Later("Leave it out"), "--ignore"
    MERGE_SYNONYMS = Later("Merge them"), "--merge-synonyms"
    BLANK_MEANS_NO = Later("Blank means no"), "--blank-means-no"
    SPLIT_OPTIONS = Later("A column for each"), "--split"
    ONE_ANSWER = Later("Make them one"), "--answer-to"
    ONE_UNIT = Later("Use that unit"), "--unit"
    RESCALE = Later("Convert them"), "--derive"
    JOIN_TIMES = Later("Use both"), "--derive"
    MEANS_CENSORED = Later("It is censored"), "--censored"
    SAME_EVENT = Later("It is the same"), "--rename"
    COMPETES = Later("It competes"), "--competing"
    SAME_SOURCE = Later("Mend it so"), "--same-source"
    SAME_UNIT = Later("The unit is right"), "--convert"
    YEARS_BETWEEN = Later("Use the years"), "--years-until"
    KEEP_ROWS = Later("Keep the main rows"), "--keep-rows"
    FILTER_ROWS = Later("Leave these rows out"), "--where"
    DROP_BOOKKEEPING = Later("Leave them out"), "--ignore"
    TWO_NUMBERS = Later("A column for each"), "--two-numbers"
    READ_DURATION = Later("Use the seconds"), "--duration"
    UNOPENED_FORM = Later("Treat as missing"), "--unopened-form"
    DROP_COPIES = Later("Drop the copies"), "--copies drop"
    GROUP_COPIES = Later("Keep them together"), "--copies together"
    USE_FOLLOW_UP = Later("Use as follow-up…"), "--follow-up"
    NOT_A_LEAK = Later("It is fine"), "--not-a-leak"
    READ_AS = Later("Read it so"), "--encoding"
    VISIBLE_ROWS = Later("Use the visible rows"), "--visible-rows"
    HEADER_ROWS = Later("It is a header"), "--header-rows"
    ONE_HEADER_ROW = Later("Restore these rows"), "--header-rows 1"
    COUNT_BY = Later("Use it as the count"), "--count"
    GROUP_ROWS = Later("Keep them together"), "--group"
    BIN_CLASS = Later("Cut it into bins"), "--bin-class"
    SKIP_BAD_ROWS = Later("Skip such rows"), "--skip-bad-rows"
    KEEP_TITLES = Later("Restore these rows"), "--title-rows 0"
    KEEP_FOOTER = Later("Restore these rows"), "--footer-rows 0"
    DROP_UNLABELLED = Later("Leave them out"), Later("--drop-unlabelled when learning")
    LOWER_PRECISION = Later("Set precision to 1"), Later("--precision 1, or --tune")
    STATE_PREVALENCE = Later("Make it the prevalence"), "--prevalence CLASS=P"
    DROP_PREVALENCE = Later("Drop the prevalence"), Later("--prevalence CLASS=P for a class, or none")
    DROP_STALE_PRIORS = Later("Drop those edits"), ""
    WEAK_DOMINANCE = Later("Use weak dominance"), "--rule weak"
    LIMIT_GAP_BIAS = Later("Assume that"), "--gap-bias"
    ASSUME_RANDOM = Later("Assume that"), "--missing-at-random"
    USE_WEIGHTED = Later("Use it"), "--classifier weighted"
    RAISE_CAUTION = Later("Raise the caution"), "--caution"
    USE_GAPS = Later("Use the gaps"), "--gaps-as-evidence"
    DROP_PAIRS = Later("Leave the pairs out"), "--pairs 0"
    ALWAYS_USE = Later("Use anyway"), "--always-use"
    TAKE_FEWEST = Later("Use these"), "--most-attributes"
    LEARN_WITHOUT = Later("Learn again without"), "--ignore"
    MAP_COLUMNS = Later("Match columns…"), "--map VARIABLE=COL"
    CONVERT = Later("Convert it"), "--convert"
    BAND = Later("Put it in bands"), "--convert"
    RECODE = Later("Recode them"), "--recode"
    MEND_BY_HAND = Later("Mend…"), Later('--convert "COL = FORMULA", or --recode COL OLD NEW')
    FIND_DATA = Later("Choose the data…"), "--data FILE"
    REPLACE_PROJECT = Later("Replace it"), "--replace-project"
    NAME_CLASSES = Later("Name them…"), "--rename"
    TAKE_AS_NORMAL = None, "--target"  # its button bears the class
    BACK_TO_THE_PAPER = Later("Undo those"), ""
    NAME_CODES = Later("Name them…"), "--code COL VALUE TEXT"
    NAME_POSITIVE = Later("Apply it to the other"), "--positive"

    def __init__(self, button: Later | None, flag: Later | str) -> None:
        self._button = button
        self.flag = flag

    @property
    def button(self) -> str:
        return self._button() if self._button else ""


class Remedy(NamedTuple):
    """A change of choices."""

    action: Action
    columns: tuple[str, ...] = ()
    values: tuple[str, ...] = ()


@dataclass(frozen=True)
class Note:
    """A guess or a finding that the user should see.

    Notes of one `kind` say the same of different `subject`s. `brief` is for when one follows another of its kind.
    """

    text: str
    remedy: Remedy | None = None
    warning: bool = False
    kind: str = ""
    subject: str = ""
    brief: str = ""
    alternatives: tuple[Remedy, ...] = ()

    @property
    def remedies(self) -> list[Remedy]:
        return [self.remedy, *self.alternatives] if self.remedy else []

    def offers(self, action: Action) -> bool:
        return any(remedy.action == action for remedy in self.remedies)


class RocError(ValueError):
    """An error that the user can fix. The message names the place, the cause and the way out."""

    def __init__(self, message: str, remedy: Remedy | None = None, alternatives: tuple[Remedy, ...] = ()) -> None:
        super().__init__(message)
        self.remedy = remedy
        self.alternatives = alternatives

    @property
    def note(self) -> Note:
        return Note(str(self), self.remedy, warning=True, alternatives=self.alternatives)

    def detached(self) -> "RocError":
        """A copy to keep: it lacks the traceback, whose frames hold the data."""
        return RocError(str(self), self.remedy, self.alternatives)


def checked(kind: type[T], value: object) -> T:
    """The value, which the caller knows to be of this type."""
    assert isinstance(value, kind), f"expected a {kind.__name__}, and got a {type(value).__name__}"
    return value


def out_of_memory() -> RocError:
    return RocError(
        tr(
            "There is not enough memory for this data. Close other programs, use fewer columns, or split the file and "
            "learn from it in parts with 'roc update'."
        )
    )
