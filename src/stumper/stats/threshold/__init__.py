"""Where a falling curve of success crosses one half, and where to test next to find out."""

from stumper.stats.threshold.fitting import Counts, Fit, fit_threshold
from stumper.stats.threshold.ladder import Ladder
from stumper.stats.threshold.searching import TAILS, Status, next_levels, round_size, status_of

__all__ = ["TAILS", "Counts", "Fit", "Ladder", "Status", "fit_threshold", "next_levels", "round_size", "status_of"]
