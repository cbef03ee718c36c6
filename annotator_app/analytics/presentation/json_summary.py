"""A survey's headline figures, for programs."""

from annotator_app.analytics.estimate import Estimate
from annotator_app.analytics.survey import Survey
from annotator_app.analytics.terms import Terms


def summary(survey: Survey, terms: Terms) -> dict[str, object]:
    """Every key is always there, with None for what is not known."""
    effort, forecast = survey.everyone.effort, survey.everyone.forecast
    today = survey.accuracy.today if survey.accuracy else None
    rate, worth, target = terms.hourly_rate, terms.error_worth, terms.target_accuracy
    hours = Estimate(0, 0, 0) if survey.is_complete else forecast and forecast.hours
    sure = forecast if today and today.on_pool else None
    estimates = {
        "pool_accuracy": today and today.on_pool,
        "corpus_accuracy": survey.corpus_accuracy,
        "gold_accuracy": today and today.on_gold,
        "hours_to_finish": hours,
        "cost_to_finish": hours.times(rate) if hours and rate else None,
        "hours_to_target": sure.hours_to_corpus_accuracy(target) if sure and target else None,
    }
    return {
        "hours": effort.hours,
        "words_per_hour": effort.words_an_hour,
        "corrections_per_word": effort.corrections_a_word,
        "random_sentences": len(survey.sample),
        "gold_file": survey.gold.name if survey.gold else None,
        **{key: estimate._asdict() if estimate else None for key, estimate in estimates.items()},
        "layers": {
            layer: {
                "pool_accuracy": point and point.on_pool and point.on_pool._asdict(),
                "gold_accuracy": point and point.on_gold and point.on_gold._asdict(),
                "corrections": effort.layer_corrections.get(layer, 0),
            }
            for layer in survey.layers
            for point in [survey.accuracy.layers.get(layer, today) if survey.accuracy else None]
        },
        "hours_to_stop": sure.stop(rate, worth).hours if sure and rate and worth else None,
    }
