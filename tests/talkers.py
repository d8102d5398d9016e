"""A manager that only talks, for testing the planner."""

from dataclasses import dataclass

from rts_agents.planner import Act, Manager, Planner, Sequential, Wait


@dataclass
class Said:
    word: str


class Shouted(Said):
    pass


class Talker(Manager[str]):
    """Sees a string of signal letters, and acts by adding words to the memory."""

    def sees(self, signal):
        return signal in self.view

    def has_said(self, word):
        return Said(word) in self.memory.all(Said)

    def is_silent(self):
        return not self.memory.has(Said)

    def speak(self, word, result=None):
        self.memory.add(Said(word))
        return result

    def say(self, word):
        return Act(self.speak, word)

    def fumble(self, word):
        return Act(self.speak, word, False)

    def say_on(self, signal, word):
        return Sequential(Wait(self.sees, signal), self.say(word))

    def inapplicable(self):
        return None


def play(planner, *views):
    """What is said in each cycle."""
    transcript = []
    for view in views:
        before = len(planner.memory.all(Said))
        planner.cycle(view)
        transcript.append(" ".join(said.word for said in planner.memory.all(Said)[before:]))
    return transcript


def run(manager, step, *views):
    """Play one step; "ok" marks its success."""
    planner = Planner([manager])
    planner.spawn(Sequential(step, manager.say("ok")))
    return play(planner, *views)
