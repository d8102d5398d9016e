"""Write an agent in Python, and play it against the rushes."""

from rts_baselines import evaluate


class Boomer:
    """Many workers first, then footmen from four barracks."""

    name = "boomer"

    def act(self, view):
        def total(name):
            return view.count(name) + view.coming(name)

        if view.spare_food < 2 + 2 * view.count("barracks") and not view.coming("farm"):
            view.make("farm")
        if total("peasant") < 28:
            view.make("peasant")
        if total("barracks") < (view.count("peasant") - 8) // 5:
            view.make("barracks")
        view.make("footman")
        if view.count("footman") >= 20:
            view.attack()
        elif view.count("footman") < 10:
            view.defend()


print(evaluate(Boomer(), games=10, split="validation"))
