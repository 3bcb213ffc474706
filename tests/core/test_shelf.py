from random import Random

import pytest

from talemill_core.kernel.shelf import Shelf


@pytest.mark.parametrize("seed", range(12))
def test_every_version_of_a_shelf_reads_as_a_sorted_dict(seed):
    chance = Random(seed)
    reach = chance.choice((10, 1_000, 2**64))
    versions = [(Shelf(), {})]
    for step in range(300):
        shelf, model = chance.choice(versions[-5:])
        if model and chance.random() < 0.1:
            gone = chance.choice(list(model))
            versions.append((shelf.without(gone), {k: v for k, v in model.items() if k != gone}))
        else:
            keys = (chance.randrange(reach), max(model, default=0) + 1)
            changes = dict.fromkeys(chance.sample(keys, chance.randint(0, 2)), step)
            versions.append((shelf | changes, model | changes))
    for shelf, model in versions:
        keys = sorted(model)
        assert (list(shelf), len(shelf)) == (keys, len(model))
        assert list(shelf.items()) == sorted(model.items()) == list(Shelf(model).items())
        assert list(shelf.values()) == [model[key] for key in keys]
        assert list(reversed(shelf.values())) == [model[key] for key in reversed(keys)]
        assert shelf == Shelf(model)
        for key in (*keys[:3], chance.randrange(reach), -1, None):
            assert (key in shelf, shelf.get(key)) == (key in model, model.get(key))
