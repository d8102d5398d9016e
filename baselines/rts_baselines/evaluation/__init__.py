"""The benchmarks: an agent against fixed opponents on a fixed list of unseen games."""

from rts_baselines.evaluation.benchmark import evaluate, evaluate_into
from rts_baselines.evaluation.reports import Evaluation, Report

__all__ = ["Evaluation", "Report", "evaluate", "evaluate_into"]
