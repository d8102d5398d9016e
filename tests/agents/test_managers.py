import copy
import math
import pickle
from collections import Counter

import gymnasium as gym
import pytest
from staging import Stage

from rts_agents.manager import Book, GameManager, Team, Team2008, WaryRecon, shipped_book
from rts_agents.manager.base import once_a_cycle
from rts_agents.manager.careful_tactics import RAIDERS, RESERVE
from rts_agents.manager.messages import ArmyOrder, Intel, Mix, Raid, Request, Setback, Shares
from rts_agents.planner import daemon
from rts_gym.game.match import Fixture, play
from rts_gym.game.splits import game_seed
from rts_gym.game.state import ARMY, Order, Stance


def run(stage, team, ticks):
    for _ in range(ticks // 60):
        team.act(stage.view())
        stage.run(60)
    return stage.view()


def memory(team, kind):
    return team.planner.memory.first(kind)


def crowd(stage, seat, **counts):
    """Units in a far corner of the open stage, where they meet nobody."""
    names = [name for name, count in counts.items() for _ in range(count)]
    for number, name in enumerate(names):
        stage.place(seat, name, (number % 12 + 50 * seat, number // 12 + 50 * seat))


@pytest.mark.parametrize("agent", ["manager", "manager-macro", "manager-2008"])
@pytest.mark.parametrize("rush", ["soldiers-rush", "knights-rush"])
def test_managers_beat_the_rushes(agent, rush):
    games = [Fixture("medium", game_seed("validation", n), n % 2) for n in range(20)]
    records = play(agent, rush, games)
    # The paper's agent wins about as often as it loses against the knights.
    least = 4 if (agent, rush) == ("manager-2008", "knights-rush") else 17
    assert sum(record.outcome == "win" for record in records) >= least
    assert sum(record.illegal_actions for record in records) == 0


@pytest.mark.parametrize(
    ("without", "peasants", "harvesters"),
    [("income", 5, 0), ("production", 1, 1), ("recon", 1, 0), ("strategy", 1, 1)],
)
def test_what_is_left_without_a_manager(without, peasants, harvesters):
    view = run(Stage(map="medium", fog=False), Team2008(**{without: None}), 4800)
    assert len(view.units) == 2 + peasants
    assert sum(unit.order == Order.HARVEST for unit in view.units) == harvesters


def test_without_tactics_the_army_stays_at_home():
    stage = Stage(map="medium", fog=False)
    view = run(stage, Team2008(tactics=None), 12_000)
    assert view.count("footman") >= 4
    assert view.distance_from_home(view.squad().centre) < 15


@pytest.mark.parametrize(
    ("own", "enemy", "mix"),
    [
        ({"peasant": 9}, {"peasant": 9}, ("footman", "peasant")),
        ({"peasant": 19}, {"peasant": 9}, ("footman",)),  # twenty workers
        ({"peasant": 9}, {"peasant": 9, "footman": 3}, ("footman", "peasant")),
        ({"peasant": 9}, {"peasant": 9, "footman": 4}, ("footman",)),  # behind by four soldiers
        ({"peasant": 9}, {"peasant": 11, "footman": 1}, ("footman", "peasant")),
        ({"peasant": 9}, {"peasant": 12, "footman": 1}, ("peasant",)),  # and by three workers
        ({"peasant": 9}, {"peasant": 12}, ("footman",)),  # a knight's rush
    ],
)
def test_the_papers_probe_stops(own, enemy, mix):
    stage, team = Stage(fog=False), Team2008()
    stage.fund(gold=0, wood=0)
    stage.place(0, "barracks", (10, 50))
    crowd(stage, 0, **own)
    crowd(stage, 1, **enemy)
    run(stage, team, 240)
    assert memory(team, Mix).names == mix


@pytest.mark.parametrize(("hall", "lead"), [("hall", 3), ("keep", 5), ("castle", 8)])
@pytest.mark.parametrize("short_by", [0, 1])
def test_the_papers_agent_attacks_at_its_tiers_lead(hall, lead, short_by):
    stage, team = Stage(fog=False), Team2008()
    stage.place(0, hall, (10, 50))
    crowd(stage, 0, footman=2 + lead - short_by)
    crowd(stage, 1, footman=2)
    assert run(stage, team, 180).squad().stance == (Stance.DEFEND if short_by else Stance.ATTACK)


@pytest.mark.parametrize(("name", "first"), [("small", "barracks"), ("large", "farm")])
def test_the_papers_opening_depends_on_the_distance(name, first):
    stage, team = Stage(map=name, fog=False), Team2008()
    view = stage.view()
    while not (view.coming("barracks") or view.coming("farm")):
        view = run(stage, team, 60)
    assert view.coming(first)


class Thrifty(GameManager):
    @daemon(priority=35)
    def wish(self):
        self.request("keep", 1, 2)
        self.request("peasant", 9, 1)


def test_an_urgent_request_locks_what_it_is_saving():
    stage, team = Stage(), Team2008(strategy=Thrifty)
    stage.place(0, "barracks", (10, 50))
    stage.fund(gold=1900, wood=1000)
    assert run(stage, team, 120).coming("peasant") == 0
    stage.fund(gold=2000, wood=1000)
    assert run(stage, team, 120).coming("keep") == 1
    assert [request.name for request in team.planner.memory.all(Request)] == ["peasant"]


@pytest.mark.parametrize(
    ("task", "order"), [("patrol", Order.PATROL), ("stand_ground", Order.STAND_GROUND)]
)
def test_recruits_get_the_groups_order_and_the_dead_are_dropped(task, order):
    stage, team = Stage(), Team2008(strategy=None)
    veteran, casualty = stage.army(0, "footman", 2, (20, 20))
    team.planner_for(stage.view()).memory.add(ArmyOrder(task, (30, 20)))
    run(stage, team, 60)
    casualty.remove()
    (recruit,) = stage.army(0, "footman", 1, (20, 25))
    run(stage, team, 60)
    assert (veteran.order, recruit.order) == (order, order)
    assert team.planner.managers[1].group == {veteran.id, recruit.id}


def test_the_expert_turns_back_from_a_lost_fight():
    stage, team = Stage(), Team(strategy=None)
    ours = stage.army(0, "footman", 6, (20, 38))
    for number in range(12):
        stage.place(1, "footman", (36 + number % 4, 22 + number // 4)).command(Order.STAND_GROUND)
    team.planner_for(stage.view()).memory.add(ArmyOrder("attack"))
    while memory(team, Setback) is None:
        assert stage.tick < 3000
        run(stage, team, 60)
    assert sum(footman.alive for footman in ours) >= 4


def test_a_straggler_s_lost_fight_does_not_call_the_army_back():
    stage, team = Stage(), Team(strategy=None)
    stage.army(0, "footman", 15, (20, 38))
    team.planner_for(stage.view()).memory.add(ArmyOrder("attack"))
    run(stage, team, 120)
    (straggler,) = stage.army(0, "footman", 1, (2, 2))
    for x in range(3):
        stage.place(1, "knight", (x, 4))
    while straggler.alive:
        assert run(stage, team, 60).squad().stance == Stance.ATTACK


def test_left_alone_the_expert_scouts_expands_and_reaches_tier_three():
    stage, team = Stage(map="medium"), Team(shipped_book().changed({"mages": 1}), tactics=None)
    view = run(stage, team, 28_000)
    assert view.enemy_counts["hall"] == 1
    assert view.count("hall") >= 2
    assert min(view.count("mage"), view.count("flying_machine")) > 0


def test_the_expert_plans_by_breaking_a_goal_into_its_needs():
    stage, team = Stage(map="medium"), Team()
    while not stage.view().coming("keep"):
        run(stage, team, 60)
    explanation = team.explain()
    assert explanation.index("achieve('mage_tower'") < explanation.index("achieve('castle'")
    assert explanation.index("achieve('castle'") < explanation.index("achieve('keep'")


def test_what_the_expert_cannot_see_changes_none_of_its_commands_or_beliefs():
    def commands(tamper, fog=True):
        stage, team = Stage(map="large", fog=fog, seed=5), Team()
        run(stage, team, 600)
        tamper(stage)
        history = []
        for _ in range(250):
            run(stage, team, 60)
            beliefs = team.planner.managers[0].recogniser.confidences
            history.append((int(stage.player().tally.commands), beliefs))
        return history, stage.view().enemy_counts

    def hide_an_army(stage):
        enemy = stage.player(1)
        mine = max(stage.view().mines, key=lambda mine: abs(mine.place[0] - mine.place[1]))
        x, y = mine.place  # far from both bases and from the road between them
        ring = [(x + step, y + row) for step in range(-1, 4) for row in (-1, 3)]
        for place in ring:
            stage.place(1, "knight", place)
        stage.research(1, "sword_1")
        enemy.gold = 99_999

    def no_change(_):
        pass

    def peaceful(tamper):  # the enemy's peasant leaves, so that only the dice could differ
        return lambda stage: (tamper(stage), stage.units(1, "peasant")[0].remove())

    plain, _ = commands(peaceful(no_change))
    tampered, seen = commands(peaceful(hide_an_army))
    assert seen["hall"] == 1  # it has scouted
    assert not seen["knight"]
    assert tampered == plain
    # The test can fail: without fog, the same army changes both its play and its beliefs.
    (*_, alarmed), _ = commands(peaceful(hide_an_army), False)
    (*_, calm), _ = commands(peaceful(no_change), False)
    assert [ours != theirs for ours, theirs in zip(alarmed, calm, strict=True)] == [True, True]


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize("opponent", ["manager", "manager-macro", "manager-2008"])
def test_a_game_against_a_manager_can_be_copied(opponent, clone):
    env = gym.make("rts_gym:RTS-Full-v0", opponent=opponent, fog=False)
    env.reset(seed=3)
    for _ in range(100):
        env.step(0)
    twin = clone(env)
    for _ in range(60):
        assert env.step(0)[0].tolist() == twin.step(0)[0].tolist()


def test_a_team_refuses_what_is_no_manager():
    with pytest.raises(ValueError, match="'morale' is not one of recon"):
        Team(morale=None)
    with pytest.raises(TypeError, match="subclass of GameManager"):
        Team(income=Thrifty())


@pytest.mark.parametrize("attack", ["worker-rush", "tower-rush", "footman-mass", "fast-expand"])
def test_the_expert_beats_the_attacks(attack):
    games = [Fixture("small", game_seed("validation", n), n % 2) for n in range(4)]
    assert sum(record.outcome == "win" for record in play("manager", attack, games)) >= 3


def test_reinforcements_wait_at_home_until_they_are_a_wave():
    stage, team = Stage(), Team(strategy=None)
    stage.army(0, "ballista", 12, (10, 48))
    team.planner_for(stage.view()).memory.add(ArmyOrder("attack"))
    run(stage, team, 60)
    early = stage.army(0, "archer", 2, (10, 60))
    run(stage, team, team.THINK_TICKS)
    assert [archer.record.squad for archer in early] == [RESERVE] * 2
    late = stage.army(0, "archer", 5, (10, 62))
    run(stage, team, team.THINK_TICKS)
    assert [archer.record.squad for archer in early + late] == [ARMY] * 7


def test_raiders_go_for_the_workers_and_leave_when_soldiers_come():
    stage, team = Stage(fog=False), Team(strategy=None)
    stage.army(0, "archer", 3, (30, 24))
    chopper = stage.place(1, "peasant", (44, 10))
    team.planner_for(stage.view()).memory.add(Raid(3))
    while chopper.alive:
        assert run(stage, team, 60).squad(RAIDERS).members == 3
        assert stage.tick < 1500
    for number in range(8):
        stage.place(1, "knight", (46 + number, 16)).command(Order.STAND_GROUND)
    assert run(stage, team, team.THINK_TICKS + 60).squad(RAIDERS).members == 0


def test_the_expert_answers_archers_with_ballistas():
    def shares(enemy):
        book = shipped_book().changed({"standard": 1}, army_at=1, race_army_at=1, rush_army_at=1)
        stage, team = Stage(fog=False), Team(book, tactics=None)
        stage.place(0, "barracks", (10, 50))
        crowd(stage, 1, **{enemy: 20})
        run(stage, team, 1500)
        return dict(memory(team, Shares).by_name)

    assert "ballista" in shares("archer")
    assert "ballista" not in shares("footman")


def test_the_estimate_of_an_unseen_army_follows_the_gold_that_is_gone_from_its_mine():
    def estimate(mined, recon=Team.MANAGERS["recon"]):
        stage, team = Stage(map="small"), Team(strategy=None, recon=recon)
        run(stage, team, 60)
        stage.run(9000)
        view = stage.view()
        mine = min(view.mines, key=lambda mine: math.dist(mine.place, view.enemy_home))
        stage.player().known_gold[view.mines.index(mine)] -= mined  # as a scout would see it
        run(stage, team, 60)
        return memory(team, Intel).likely_enemy_worth

    assert estimate(100) < 1000 < estimate(9000)
    assert estimate(100, WaryRecon) == estimate(9000, WaryRecon)


def test_the_opening_is_drawn_by_the_seed_and_weight():
    book = shipped_book()
    drawn = Counter(book.draw(seed, seed % 2)[0] for seed in range(300))
    assert drawn.keys() == {name for name, each in book.file.openings.items() if each.weight}
    assert len(drawn) >= 3
    assert book.draw(7, 1) == book.draw(7, 1)
    assert {book.changed({"pressure": 1}).draw(seed, 0)[0] for seed in range(20)} == {"pressure"}


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda book: book.changed(mage_share=2), "mage_share"),
        (lambda book: book.changed(morale=1), "morale: unknown key"),
        (lambda book: book.changed({"gambit": 1}), "unknown opening 'gambit'"),
        (lambda book: book.changed({"pressure": 0}), "no opening has a weight"),
        (lambda book: Book({"format_version": 2}), "only version 1"),
    ],
)
def test_a_book_refuses_bad_numbers(make, cause):
    with pytest.raises(ValueError, match=cause):
        make(shipped_book())


def test_a_costly_condition_is_worked_out_once_for_each_cycle_and_question():
    class Counting(GameManager):
        asked = 0

        @once_a_cycle
        def is_past(self, cycle):
            self.asked += 1
            return self.cycle_number > cycle

    manager, answers = Counting(), []
    for manager.cycle_number, cycle in [(1, 1), (1, 1), (1, 0), (2, 1), (2, 1)]:
        answers.append(manager.is_past(cycle))
    assert (answers, manager.asked) == ([False, False, True, True, True], 3)
