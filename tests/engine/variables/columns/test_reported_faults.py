"""The kinds of fault that users of other tools have reported."""

import numpy as np
import pytest

import robust_bayes as rb

TRAINING = "Age,kind,ill / 1.5,A,no / 2.5,B,yes / 1.5,A,no / 2.5,A,yes / 1.5,B,yes"


def test_decimal_commas_are_numbers(write, describe):
    t = describe(write("t;y / 28,7;a / 29,1;b"))["variables"]["t"]
    assert (t["kind"], t["states"]) == ("ordinal", ["28.7", "29.1"])


def test_na_is_counted_in_a_note_and_can_be_made_a_state(write, describe):
    path = write("region,y / EU,a / NA,b / AS,a")
    assert 'in "region": 1 × "NA"' in describe(path)["notes"]
    assert describe(path, "--not-missing", "region=NA")["variables"]["region"]["states"] == ["AS", "EU", "NA"]


def test_a_code_is_missing_only_in_its_own_column(write, describe):
    found = describe(write("age,pain / 99,3 / 999,99"), "--missing", "age=999", "--missing", "pain=99")
    assert (found["missing_entries"], found["variables"]["age"]["states"]) == (2, ["99"])


def test_excel_errors_and_dots_are_gaps_and_a_class_without_values_is_named(write, roc_json):
    found = roc_json("learn", write("v,ill / 5,no / #NULL!,yes / .,yes"), "--class", "ill")
    assert found["training"]["missing_entries"] == 2
    assert '"v" is missing in every case of class "yes".' in found["notes"]


def test_a_column_without_values_in_the_file_or_in_a_fold_is_named(write, roc_json):
    path = write("a,empty,rare,y / x,,7,p / x,,,p / z,,,q / z,,,q")
    found = roc_json("validate", path, "--class", "y", "--folds", 2, "--kind", "rare=continuous")
    assert '"empty" is set aside: it has no values.' in found["notes"]
    assert 'In some folds the training cases have no value of "rare".' in found["notes"]


def test_an_unseen_state_is_left_out_and_flagged(write):
    answers = rb.predict(rb.learn(write(TRAINING), "ill"), write("Age,kind / 1.5,C / 1.5,?", "new.csv"))
    assert answers.lower[0].tolist() == answers.lower[1].tolist()
    assert rb.to_frame(answers)["unseen"].fillna("").tolist() == ["kind", ""]


def test_order_of_columns_and_labels_and_extra_columns_change_nothing(write):
    classifier = rb.learn(write(TRAINING), "ill")
    plain = rb.predict(classifier, write("Age,kind,ill / 2.5,B,yes / 1.5,A,no", "a.csv"))
    shuffled = rb.predict(classifier, write("ILL,note,Kind ,age / YES,x,b,2.50 / no,y,a,1.5", "b.csv"))
    assert np.array_equal(plain.lower, shuffled.lower)
    assert plain.score.correct == shuffled.score.correct == 2


def test_the_classifiers_types_are_used(write):
    classifier = rb.learn(write(TRAINING), "ill", variables=rb.VariableOptions(ordinal_max=1, bins=2))
    answers = rb.predict(classifier, write("Age,kind / 1,A / 2,A / 3,A", "new.csv"))
    assert [answers.explain(case).evidence[0].state for case in range(3)] == ["≤ 2", "≤ 2", "> 2"]


def test_an_absent_column_is_named_and_can_be_mapped(write):
    classifier, path = rb.learn(write(TRAINING), "ill"), write("age_yrs,kind / 2.5,A", "new.csv")
    without, mapped = rb.predict(classifier, path), rb.predict(classifier, path, columns={"Age": "age_yrs"})
    assert 'go without "Age"' in without.notes[0].text
    assert (without.predicted, mapped.predicted, mapped.notes) == (["no"], ["yes"], ())


def test_a_class_never_seen_is_named_and_counted_as_wrong(write):
    answers = rb.predict(
        rb.learn(write(TRAINING), "ill"), write("Age,kind,ill / 2.5,B,maybe / 2.5,B,yes / 2.5,B,", "n.csv")
    )
    assert (answers.score.decided, answers.score.correct, answers.score.accuracy) == (3, 1, 0.5)
    assert '"maybe"' in answers.notes[0].text


def test_a_headerless_file_without_its_class_column_is_not_shifted(write):
    classifier = rb.learn(write("p,1,x / p,1,x / q,2,z / q,2,z"), 1)
    assert rb.predict(classifier, write("2,z / 1,x / 2,z", "new.csv")).predicted == ["q", "p", "q"]


def test_nearly_equal_values_give_fewer_bins_with_distinct_labels(write, roc_json, tmp_path):
    path = write("v,y / 0.3,a / 0.30000000000000004,a / 1,b / 1,b")
    options = ("--ordinal-max", 0, "--bins", 4, "--binning", "equal-frequency", "-o", tmp_path / "m.roc")
    assert any("not 4" in note for note in roc_json("learn", path, "--class", "y", *options)["notes"])
    states = rb.load(tmp_path / "m.roc").schema.attributes[0].states
    assert len(set(states)) == len(states) < 4


@pytest.mark.parametrize(
    ("text", "cause"), [("a,y / 1,p / 2,p", "only one class"), ("a,y / 1,p / 2,q", "more folds"), ("a,y", "no cases")]
)
def test_too_little_data_is_refused_with_its_cause(write, refusal, text, cause):
    assert cause in refusal("validate", write(text), "--class", "y")


def test_padded_codes_with_leading_zeros_are_codes(write, describe):
    found = describe(write("code,y / " + " / ".join(['" 0389",a', "389,b", "412,a"] * 3)))
    assert (found["variables"]["code"]["kind"], len(found["variables"]["code"]["states"])) == ("nominal", 3)


def test_one_column_of_a_new_file_shows_how_both_write_their_dates(write):
    rows = (f"{13 + at}/01/19{50 + at},25/02/2020,{'ab'[at % 2]}" for at in range(12))
    variables = rb.VariableOptions(columns={"born": rb.ColumnOptions(years_until="seen")})
    classifier = rb.learn(write("born,seen,y / " + " / ".join(rows)), "y", variables=variables)
    answers = rb.predict(classifier, write("born,seen / 01/12/2000,01/13/2020", "new.csv"))
    assert answers.matched.table.columns[-1].numbers.tolist() == [pytest.approx(20, abs=0.01)]
