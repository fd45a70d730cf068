"""Statistics of a sample of independent observations. Intervals are 95%."""

import numpy as np
from scipy import stats

CONFIDENCE = 0.95

Interval = tuple[float, float]


def mean_interval(sample: np.ndarray) -> Interval:
    """Student's t interval, which holds for few runs where a bootstrap is too narrow. NaN for one run."""
    if len(sample) < 2:
        return np.nan, np.nan
    reach = stats.t.ppf((1 + CONFIDENCE) / 2, len(sample) - 1) * sample.std(ddof=1) / np.sqrt(len(sample))
    return float(sample.mean() - reach), float(sample.mean() + reach)


def interquartile_mean(sample: np.ndarray) -> float:
    return float(stats.trim_mean(sample, 0.25))
