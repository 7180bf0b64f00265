"""What the engine has to tell the user: errors, notes, and the remedies that they offer."""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Action(Enum):
    """What a remedy does: the text of its button in the wizard, and its flag on the command line."""

    DECLARE_MISSING = "Treat as missing", "--missing"
    KEEP_MARKER = "It is a real value", "--not-missing"
    KEEP_SPELLINGS = "Keep them apart", "--exact"
    USE_COLUMN = "Use it anyway", "--kind"
    IGNORE_COLUMN = "Leave it out", "--ignore"
    MERGE_SYNONYMS = "Merge them", "--merge-synonyms"
    BLANK_MEANS_NO = "Blank means no", "--blank-means-no"
    SPLIT_OPTIONS = "A column for each", "--split"
    ONE_ANSWER = "Make them one", "--answer-to"
    ONE_UNIT = "Use that unit", "--unit"
    RESCALE = "Convert them", "--derive"
    JOIN_TIMES = "Use both", "--derive"
    MEANS_CENSORED = "It is censored", "--censored"
    COMPETES = "It competes", "--competing"
    SAME_SOURCE = "Mend it so", "--same-source"
    SAME_UNIT = "The unit is right", "--convert"
    YEARS_BETWEEN = "Use the years", "--years-until"
    KEEP_ROWS = "Keep the main rows", "--keep-rows"
    FILTER_ROWS = "Leave these rows out", "--where"
    DROP_BOOKKEEPING = "Leave them out", "--ignore"
    TWO_NUMBERS = "A column for each", "--two-numbers"
    READ_DURATION = "Use the seconds", "--duration"
    UNOPENED_FORM = "Treat as missing", "--unopened-form"
    DROP_COPIES = "Drop the copies", "--copies drop"
    GROUP_COPIES = "Keep them together", "--copies together"
    USE_FOLLOW_UP = "Use as follow-up…", "--follow-up"
    NOT_A_LEAK = "It is fine", "--not-a-leak"
    READ_AS = "Read it so", "--encoding"
    VISIBLE_ROWS = "Use the visible rows", "--visible-rows"
    HEADER_ROWS = "It is a header", "--header-rows"
    ONE_HEADER_ROW = "Restore these rows", "--header-rows 1"
    COUNT_BY = "Use it as the count", "--count"
    GROUP_ROWS = "Keep them together", "--group"
    BIN_CLASS = "Cut it into bins", "--bin-class"
    SKIP_BAD_ROWS = "Skip such rows", "--skip-bad-rows"
    KEEP_TITLES = "Restore these rows", "--title-rows 0"
    KEEP_FOOTER = "Restore these rows", "--footer-rows 0"
    DROP_UNLABELLED = "Leave them out", "--drop-unlabelled when learning"
    LOWER_PRECISION = "Set precision to 1", "--precision 1, or --tune"
    STATE_PREVALENCE = "Make it the prevalence", "--prevalence CLASS=P"
    DROP_PREVALENCE = "Drop the prevalence", "--prevalence CLASS=P for a class, or none"
    DROP_STALE_PRIORS = "Drop those edits", ""
    WEAK_DOMINANCE = "Use weak dominance", "--rule weak"
    LIMIT_GAP_BIAS = "Assume that", "--gap-bias"
    ASSUME_RANDOM = "Assume that", "--missing-at-random"
    USE_WEIGHTED = "Use it", "--classifier weighted"
    RAISE_CAUTION = "Raise the caution", "--caution"
    USE_GAPS = "Use the gaps", "--gaps-as-evidence"
    DROP_PAIRS = "Leave the pairs out", "--pairs 0"
    ALWAYS_USE = "Use anyway", "--always-use"
    TAKE_FEWEST = "Use these", "--most-attributes"
    LEARN_WITHOUT = "Learn again without", "--ignore"
    MAP_COLUMNS = "Match columns…", "--map VARIABLE=COL"
    CONVERT = "Convert it", "--convert"
    BAND = "Put it in bands", "--convert"
    RECODE = "Recode them", "--recode"
    MEND_BY_HAND = "Mend…", '--convert "COL = FORMULA", or --recode COL OLD NEW'
    FIND_DATA = "Choose the data…", "--data FILE"
    REPLACE_PROJECT = "Replace it", "--replace-project"
    NAME_CLASSES = "Name them…", "--rename"
    TAKE_AS_NORMAL = "", "--target"  # its button bears the class
    BACK_TO_THE_PAPER = "Undo those", ""
    NAME_CODES = "Name them…", "--code COL VALUE TEXT"
    NAME_POSITIVE = "Apply it to the other", "--positive"

    def __init__(self, button: str, flag: str) -> None:
        self.button, self.flag = button, flag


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
        "There is not enough memory for this data. Close other programs, use fewer columns, or split "
        "the file and learn from it in parts with 'roc update'."
    )
