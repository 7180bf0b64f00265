"""The seven steps, and which page each shows for each model family."""

from typing import NamedTuple

from robust_bayes.choices import Choices
from robust_bayes.messages import Later
from robust_bayes.session import Session

from .pages.base import Page
from .pages.definition.database import DefinitionPage
from .pages.definition.loaded import LoadedPage
from .pages.definition.welcome import WelcomePage
from .pages.finish.page import FinishPage
from .pages.learning.classifier import LearningPage
from .pages.learning.detector import ImputationPage
from .pages.prediction.page import PredictionPage
from .pages.priors.classifier import PriorsPage
from .pages.priors.detector import DetectorPage
from .pages.statistics.page import StatisticsPage
from .pages.variables.page import VariablesPage


class View(NamedTuple):
    name: Later
    title: Later
    page: type[Page]
    help: str


_WELCOME = View(Later("Definition"), Later("Welcome to RoC"), WelcomePage, "definition")
_LOADED = View(Later("Definition"), Later("Saved classifier"), LoadedPage, "definition")
_DEFINITION = View(Later("Definition"), Later("Definition: what is in my file?"), DefinitionPage, "definition")
_FINISH = View(Later("Congratulations"), Later("Congratulations!"), FinishPage, "finish")
_STATISTICS = View(Later("Statistics"), Later("Statistics: do the gaps matter?"), StatisticsPage, "statistics")
_CLASSIFIER = (
    View(Later("Class and bins"), Later("Class and discretization: what do I predict?"), VariablesPage, "variables"),
    View(Later("Priors"), Later("Priors: what do I know already?"), PriorsPage, "priors"),
    View(Later("Learning"), Later("Learning: what did it learn?"), LearningPage, "learning"),
    _STATISTICS,
    View(Later("Prediction"), Later("Prediction: how good is it?"), PredictionPage, "prediction"),
)
_DETECTOR = (
    View(Later("Target class"), Later("Target class: which cases are normal?"), VariablesPage, "targets"),
    View(Later("Detector"), Later("Detector: how many false alarms can I bear?"), DetectorPage, "detector"),
    View(Later("Learning"), Later("Learning: are the filled-in values believable?"), ImputationPage, "imputation"),
    _STATISTICS,
    View(Later("Prediction"), Later("Prediction: which cases are strange?"), PredictionPage, "detection"),
)
_BRANCHES = {"classifier": (_DEFINITION, *_CLASSIFIER, _FINISH), "detector": (_DEFINITION, *_DETECTOR, _FINISH)}
STEPS = 7


def skipped_steps(session: Session | None) -> tuple[int, ...]:
    """A saved model has no variables or priors to set."""
    return (1, 2) if session and session.is_loaded else ()


def view_of(step: int, session: Session | None) -> View:
    if step == 0 and (session is None or session.is_loaded):
        return _LOADED if session else _WELCOME
    return _BRANCHES[session.family.name if session else Choices.branch][step]
