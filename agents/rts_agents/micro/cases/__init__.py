"""Case-based reasoning for micromanagement, after Szczepanski and Aamodt. See docs/cases.md."""

from rts_agents.micro.cases.agent import Cbr
from rts_agents.micro.cases.files import load_cases, save_cases
from rts_agents.micro.cases.lesson import Lesson
from rts_agents.micro.cases.schema import PAPER, Case, CaseBase, Settings

__all__ = ["PAPER", "Case", "CaseBase", "Cbr", "Lesson", "Settings", "load_cases", "save_cases"]
