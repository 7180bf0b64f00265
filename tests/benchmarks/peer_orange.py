"""Naive Bayes on ten equal-width bins, in Orange 3."""

import sys
import time

from Orange.classification import NaiveBayesLearner
from Orange.data import Domain, Table
from Orange.evaluation import CA, CrossValidation, TestOnTestData
from Orange.preprocess import Discretize, EqualWidth


def main(task, train, test=None):
    table = Table(train)
    table = table.transform(Domain(table.domain.variables[:-1], table.domain.variables[-1]))
    learner = NaiveBayesLearner(preprocessors=[Discretize(EqualWidth(10))])
    if task == "test":
        print(CA(TestOnTestData()(data=table, test_data=Table(test).transform(table.domain), learners=[learner])))
        return
    started = time.perf_counter()
    accuracies = [CA(CrossValidation(k=10, random_state=seed)(table, [learner]))[0] for seed in range(10)]
    print(sum(accuracies) / 10, time.perf_counter() - started)


if __name__ == "__main__":
    main(*sys.argv[1:])
