"""Models that recognise an opponent's style; see docs/modelling.md."""

from rts_agents.modelling.classifier import Classifier, load_classifier
from rts_agents.modelling.recogniser import Recogniser
from rts_gym.envs.classify.styles import STYLES

__all__ = ["STYLES", "Classifier", "Recogniser", "load_classifier"]
