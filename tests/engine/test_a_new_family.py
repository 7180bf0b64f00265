"""A third kind of model, which answers the commonest class, needs nothing but its family."""

import json
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd
import pytest

import robust_bayes as rb
from robust_bayes.choices import CaseFile, Choices, Question
from robust_bayes.decisions import ClassBounds
from robust_bayes.models.classifier.naive_bayes.counts_document import CountsV3, counts_document, counts_from
from robust_bayes.models.families import FAMILIES
from robust_bayes.models.family import ClassifierFamily, Description
from robust_bayes.reports import Paragraph, as_text
from robust_bayes.scorecards import Axis, Effect, Scorecard, count
from robust_bayes.session import Session, ask
from robust_bayes.session.reporting.log import log_blocks
from robust_bayes.storage import Document, SchemaV4, schema_document, schema_from
from robust_bayes.storage.model_file import checksum
from robust_bayes.variables import Schema
from roc_resources import PATIENTS


@dataclass(frozen=True)
class Commonest:
    kind: ClassVar = "commonest"
    schema: Schema
    counts: object
    notes, usage = (), None

    @property
    def scorecard(self):
        shares, first = self.counts.classes[:-1] / self.counts.census.cases, self.schema.attributes[0]
        nothing = {Effect(first.name, (Axis(0, first),)): np.zeros((first.size, 3 * len(shares)))}
        return Scorecard.of_tables(self.schema, self.counts, ClassBounds(shares, shares), 0 * shares, nothing)


class CommonestV2(Document, frozen=True):
    schema: SchemaV4
    counts: CountsV3


class CommonestV1(Document, frozen=True):
    schema: SchemaV4
    tallies: CountsV3

    def upgraded(self):
        return CommonestV2(self.schema, self.tallies)


class CommonestFamily(ClassifierFamily):
    name, documents = Commonest.kind, (CommonestV1, CommonestV2)

    def learner(self, training, choices):
        schema = training.schema
        return lambda cases, _progress: Commonest(schema, count(cases, schema.attributes, len(schema.classes)))

    def describe(self, model, cases=None):
        return Description([], [], [Paragraph("The commonest class was answered.")], {})

    def to_document(self, model):
        return CommonestV2(schema_document(model.schema), counts_document(model.counts))

    def from_document(self, saved):
        schema = schema_from(saved.schema)
        return Commonest(schema, counts_from(saved.counts, schema))


@pytest.fixture
def session(monkeypatch):
    monkeypatch.setitem(FAMILIES, Commonest.kind, CommonestFamily())
    return Session(Choices(paths=(str(PATIENTS.training),), branch="commonest", class_name="diagnosis")).learned()


def test_it_is_validated_asked_and_logged(session):
    for subject in (rb.FoldOptions(), CaseFile(str(PATIENTS.new_cases))):
        session = ask(session, Question(subject))
    folds, file = (result.answer for result in session.results)
    assert (folds.accuracy, folds.coverage) == (pytest.approx(session.model.scorecard.classes.lower.max()), 1)
    assert set(file.predicted) == {"healthy"}
    assert "The commonest class was answered." in as_text(log_blocks(session))


def test_it_exports_and_explains_its_answers(session, tmp_path):
    answers = rb.predict(session.model, PATIENTS.new_cases, deciding=rb.DecisionOptions(pending=True))
    rb.export(answers, tmp_path / "answers.csv")
    written = pd.read_csv(tmp_path / "answers.csv")
    assert (set(written["predicted"]), set(written["could_flip"])) == ({"healthy"}, {"no"})
    assert written["probability(healthy)"].tolist() == pytest.approx([answers.lower[0, 0]] * len(written))
    assert 'Answer: "healthy"' in as_text(answers.of_case(0).report)


def test_it_is_saved_as_its_own_kind_and_its_earlier_version_is_migrated(session, tmp_path):
    path = tmp_path / "model.roc"
    rb.save(session.model, path)
    saved = json.loads(path.read_bytes())
    assert (saved["kind"], saved["version"]) == ("commonest", 2)
    earlier = {"schema": saved["model"]["schema"], "tallies": saved["model"]["counts"]}
    path.write_text(json.dumps(saved | {"version": 1, "model": earlier, "sha256": checksum(earlier)}))
    assert rb.load(path).counts.classes.tolist() == session.model.counts.classes.tolist()
