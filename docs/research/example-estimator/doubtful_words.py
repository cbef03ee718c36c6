from numpy.typing import ArrayLike

from selection import Candidates, Estimator, Parameter


class DoubtfulWords(Estimator):
    title = "Doubtful words"
    explanation = "The number of words whose tag the model is unsure of."
    below = Parameter(0.9, "Unsure below", minimum=0, maximum=1)

    def score(self, candidates: Candidates) -> ArrayLike:
        return candidates.total(candidates.decoding.confidence < self.below)
