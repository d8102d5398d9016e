"""Battles, simulated and from CSV, and the measures learned from them."""

import dataclasses

import numpy as np
import pytest

from rts_agents.micro.fuzzy.battle_files import read_battles
from rts_agents.micro.fuzzy.battles import simulate_battles
from rts_agents.micro.fuzzy.genetic import Breeding, evolve
from rts_agents.micro.fuzzy.learning import Lesson, fitness_of, learn_measure

CSV = "battle,zealot,dark_templar,score\na,2.5,1,300\na,4,,100\nb,0,3,0\n"


@pytest.fixture(scope="module")
def battles():
    return simulate_battles(1000)


def lesson(integral, population=300, generations=400):
    return Lesson(integral=integral, hp_exponent=1, population=population, generations=generations)


def read(tmp_path, text):
    (tmp_path / "battles.csv").write_bytes(text.encode())
    return read_battles(tmp_path / "battles.csv")


def test_fitness_is_one_over_one_plus_rmse():
    predictions = np.array([[1.0, 0.0], [7.0, 0.0]])
    assert fitness_of(predictions, np.zeros(2)) == pytest.approx([1 / 6, 1])


@pytest.mark.parametrize("integral", ["choquet", "mean", "order"])
def test_learning_nears_the_optimum_and_beats_a_constant(battles, integral):
    learned = learn_measure(battles, lesson(integral))
    assert 0 < learned.least_squares.training - learned.genetic.training < 0.02
    assert learned.genetic.held_out > learned.constant.held_out + 0.01
    assert learned.curve == sorted(learned.curve)  # elitism
    assert learned.curve[-1] == pytest.approx(learned.genetic.training)


def test_the_stored_measure_has_the_reported_fitness(battles):
    learned = learn_measure(battles, lesson("max", 20, 10))
    training, held_out = battles.split(0)
    powers = learned.measure.powers(held_out.armies)[:, np.newaxis]
    fitness = fitness_of(powers, held_out.scores / training.scores.max())
    assert fitness == pytest.approx(learned.genetic.held_out, abs=1e-4)
    assert learned.least_squares is None


def test_held_out_battles_teach_nothing(battles):
    training, held_out = battles.split(0)
    assert (training.count, held_out.count) == (800, 200)
    is_held = np.isin(battles.numbers, held_out.numbers)
    changed = dataclasses.replace(battles, scores=np.where(is_held, 1e6, battles.scores))
    first, second = (learn_measure(each, lesson("order", 20, 10)) for each in (battles, changed))
    assert first.measure == second.measure
    assert first.genetic.held_out > second.genetic.held_out


@pytest.mark.parametrize(("crossover", "mutation"), [(0, 0), (1, 0), (0, 0.05)])
def test_only_crossover_and_mutation_make_progress(crossover, mutation):
    breeding = Breeding(population=30, generations=20, crossover=crossover, mutation=mutation)
    curve = evolve(lambda population: population.sum(axis=0), breeding).curve
    assert (curve[-1] > curve[0]) == bool(crossover or mutation)


def test_a_score_is_the_price_of_dead_enemies(battles):
    prices = battles.armies @ [100, 175, 225, 400, 300, 400, 250, 700]
    enemy_prices = prices.reshape(-1, 2)[:, ::-1].ravel()
    assert np.all(battles.scores <= enemy_prices)
    assert 0.3 < np.mean(battles.scores == enemy_prices) < 0.55  # about one winner a battle
    assert np.array_equal(simulate_battles(5).scores, battles.scores[:10])


def test_battles_without_scores_are_refused(battles):
    with pytest.raises(ValueError, match="no army scored"):
        learn_measure(dataclasses.replace(battles, scores=0 * battles.scores), lesson("order"))


@pytest.mark.parametrize(
    "text",
    [
        CSV,
        "\ufeff" + CSV.replace("\n", "\r\n"),
        CSV.replace(",", ";").replace(".", ","),
        CSV.replace(",", "\t"),
        CSV.replace(",", ", "),
        CSV.upper().replace("_", " "),
        CSV.replace("\n", "\n\n,,,\n"),
        CSV.replace("\n", ",,\n"),
        'The "score", by army\n\n' + CSV,
    ],
)
def test_the_ways_of_saving_a_file_read_alike(tmp_path, text):
    found = read(tmp_path, text)
    assert found.armies[:, :3].tolist() == [[2.5, 0, 1], [4, 0, 0], [0, 0, 3]]
    assert (found.scores.tolist(), found.numbers.tolist()) == ([300, 100, 0], [0, 0, 1])


def test_without_battle_names_each_row_is_a_battle(tmp_path):
    found = read(tmp_path, "score,scout\n1,2\n1,2\n")
    with pytest.raises(ValueError, match="2 battles are too few"):
        found.split(0)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no row names the columns"),
        (CSV.replace("dark_templar", "marine"), "row 1: the column 'marine'"),
        (CSV.replace("dark_templar", "Zealot"), "row 1: the column 'zealot' appears twice"),
        (CSV + "c,many,1,5", "row 5: zealot: .*number"),
        (CSV + "c,-1,1,5", "row 5: zealot: .*greater"),
        (CSV + "c,1,1,nan", "row 5: score"),
        (CSV + "c,1,1,", "row 5: score: .*required"),
        (CSV + 'c,1,1,"1,200"', "row 5: score: '1,200' is ambiguous"),
        (CSV + "c,1,1,1,200", "row 5: '200' is in a column without a name"),
        ("zealot;score\n2,5;1.200", "row 2: score: '1.200' is ambiguous"),
        ("zealot;score\n2;900\n3;1.200", "row 3: score: '1.200' is ambiguous"),
        ("battle;zealot;score\n4.1.2027;2;1.200", "row 2: score: '1.200' is ambiguous"),
        (CSV + "Total,9,3,600", "row 5: 'total' is no army"),
        ("Title\n" + CSV + "\nc,1", "row 7: 2 cells"),
        (CSV + 'c,"1,1,5', "row 5: unexpected end"),
        pytest.param(CSV * 20_000, "over the limit", id="large"),
    ],
)
def test_a_fault_is_named_with_its_file_and_row(tmp_path, text, cause):
    with pytest.raises(ValueError, match=f"battles.csv.*{cause}"):
        read(tmp_path, text)
