"""Backtests of the next failure and of diagnosis: split by date, each case ranked from earlier days alone."""

from dataclasses import dataclass
from datetime import datetime

import numpy as np
import pandas as pd

from recommender import metrics
from recommender.backtest import Backtest, tabulate, verdict
from recommender.errors import RecommenderError
from recommender.failures.derived import Grouping
from recommender.failures.log import Cases, Log, date_of, days_of
from recommender.failures.model import FailureModel, can_learn, likeliest, log_of, top_tens
from recommender.failures.rankers.counts import BASELINES
from recommender.failures.rankers.network import SCORED_PAIRS, in_blocks
from recommender.failures.rankers.scopes import MACHINE
from recommender.failures.records import FailureRecords
from recommender.options import Options
from recommender.training import in_threads

TEST_AFTER = 0.8
HELD_OUT_AFTER = 7 / 8  # of what comes before the test, which makes 70:10:20
HISTORY_LENGTHS = {
    "no history": (0, 0),
    "1 to 4 earlier": (1, 4),
    "5 to 19 earlier": (5, 19),
    "20 or more earlier": (20, np.inf),
}


@dataclass(frozen=True)
class Trial:
    """A ranker that has seen nothing of the test period, and the whole log."""

    log: Log
    ranker: FailureModel
    held_out_from: int
    test_from: int
    derived: bool

    @classmethod
    def prepare(
        cls, records: FailureRecords, model: str, options: Options, test_from: datetime | None
    ) -> "Trial":
        derived = Grouping.is_needed(records)
        if test_from is None:
            dates = records.orders["date"]
            start = (
                days_of(dates.iloc[int(TEST_AFTER * len(dates))])
                if derived
                else Log(records).day_after(TEST_AFTER)
            )
            test_from = date_of(int(start))
        log = log_of(records, Grouping.fit(records.before(test_from)))
        past = log.before(int(days_of(test_from)))
        if not len(log.since(int(days_of(test_from)))):
            raise RecommenderError(f"There is no failure on or after {test_from:%Y-%m-%d} to test on.")
        if not len(past.events) or not can_learn(past, held_out_from := past.day_after(HELD_OUT_AFTER)):
            raise RecommenderError(
                f"Too few records before {test_from:%Y-%m-%d} for a backtest: "
                f"{len(past.events):,} failures. It takes some 200, spread over time."
            )
        return cls(
            log, FailureModel.fit(past, held_out_from, model, options), held_out_from, past.today, derived
        )

    def failures(self) -> Backtest:
        cases = self.log.since(self.test_from)
        labels = pd.DataFrame(
            {"machine": self.log.machines[cases.machine], "date": cases.day.astype("datetime64[D]")}
        )
        return self._measure(cases, None, labels)

    def diagnosis(self) -> Backtest:
        if self.derived:
            raise RecommenderError(
                "These failures are derived from the text, so the text cannot be tested on them."
            )
        orders = self.log.coded_orders
        tested = (self.log.order_cases.day >= self.test_from) & orders["description"].notna().to_numpy()
        if not tested.any():
            raise RecommenderError(
                "No work order of the test period has both a description and a failure code."
            )
        orders = orders[tested]
        return self._measure(
            self.log.order_cases[tested], orders["description"].tolist(), orders[["work_order"]]
        )

    def _rank(
        self, cases: Cases, texts: list[str] | None
    ) -> tuple[dict[str, np.ndarray], np.ndarray, np.ndarray]:
        """Each model's rank of each case's failure, then the `likeliest` of the chosen one."""
        log, ranker = self.log, self.ranker
        # Filled in place: small results kept from every block would pin gigabytes of freed heap between them.
        shape = len(cases), min(metrics.TOP, len(log.failures))
        ranks: dict[str, np.ndarray] = {}
        best, stated = np.empty(shape, np.int64), np.empty(shape)

        def fill(rows: slice) -> None:
            block = cases[rows]
            logits = ranker.logits(log, block, texts and texts[rows])
            chances, seen = ranker.blend(log, block, logits), log.seen(block)
            best[rows], stated[rows] = likeliest(chances)
            scores = {ranker.model: chances, **self._parts(block, logits)}
            scores |= {name: pareto(log, block) for name, pareto in BASELINES.items()}
            for name, table in scores.items():
                of_model = ranks.setdefault(name, np.empty(len(cases)))
                of_model[rows] = metrics.ranks_of(np.where(seen, table, -np.inf), block.failure)

        list(in_threads(fill, in_blocks(cases, len(log.failures), SCORED_PAIRS)))
        return ranks, best, stated

    def _measure(self, cases: Cases, texts: list[str] | None, labels: pd.DataFrame) -> Backtest:
        ranker, model = self.ranker, self.ranker.model
        ranks, best, chances = self._rank(cases, texts)
        weeks, stated, right = cases.day // 7, chances[:, 0], ranks[model] == 1
        figures = tabulate(ranks, weeks, self._slices(cases))
        figures.loc[len(figures)] = [
            "all",
            len(cases),
            model,
            "calibration error",
            *metrics.calibration_error(stated, right, weeks),
        ]
        return Backtest(
            figures,
            top_tens(self.log, best, chances, labels).drop_duplicates(
                [*labels.columns, "rank"], ignore_index=True
            ),
            verdict(ranks, model, list(BASELINES), weeks),
            self._notes(ranker.weights_with_symptom if texts else ranker.weights),
            metrics.calibration_bins(stated, right),
        )

    def _parts(self, cases: Cases, logits: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        if "symptom" not in logits:
            return {name: part for name, part in logits.items() if name != self.ranker.model}
        history = {name: part for name, part in logits.items() if name != "symptom"}
        without_text = {"without the text": self.ranker.blend(self.log, cases, history)}
        return {"symptom": logits["symptom"], **without_text, **self._parts(cases, history)}

    def _slices(self, cases: Cases) -> dict[str, np.ndarray]:
        repeat = MACHINE.counts(self.log, cases, cases.failure[:, None]).of_candidate[:, 0, -1] > 0
        length = self.log.history(cases)[1]
        by_length = {
            name: (length >= low) & (length <= high) for name, (low, high) in HISTORY_LENGTHS.items()
        }
        return {"repeat on the machine": repeat, "first time on the machine": ~repeat, **by_length}

    def _notes(self, weights: dict[str, float]) -> list[str]:
        held_out, test = (f"{date_of(day):%Y-%m-%d}" for day in (self.held_out_from, self.test_from))
        return [
            f"Fitted before {held_out}, weighed from then on, tested from {test}.",
            f"Weights: {', '.join(f'{name} {weight:.2f}' for name, weight in weights.items())}.",
            *["The failures are derived from the text of the orders before the test."] * self.derived,
        ]
