from random import Random

import pytest

from talemill_core.kernel.persistent_map import LatestLast, PersistentMap


@pytest.mark.parametrize("seed", range(12))
def test_every_version_of_a_mapping_reads_as_a_sorted_dict(seed):
    chance = Random(seed)
    reach = chance.choice((10, 1_000, 2**64))
    versions = [(PersistentMap(), {})]
    for step in range(300):
        mapping, model = chance.choice(versions[-5:])
        if model and chance.random() < 0.1:
            gone = chance.choice(list(model))
            versions.append((mapping.without(gone), {k: v for k, v in model.items() if k != gone}))
        else:
            keys = (chance.randrange(reach), max(model, default=0) + 1)
            changes = dict.fromkeys(chance.sample(keys, chance.randint(0, 2)), step)
            versions.append((mapping | changes, model | changes))
    for mapping, model in versions:
        keys = sorted(model)
        assert (list(mapping), len(mapping)) == (keys, len(model))
        assert (
            list(mapping.items()) == sorted(model.items()) == list(PersistentMap.of(model).items())
        )
        assert list(mapping.values()) == [model[key] for key in keys]
        assert list(reversed(mapping.values())) == [model[key] for key in reversed(keys)]
        assert mapping == PersistentMap.of(model)
        for key in (*keys[:3], chance.randrange(reach), -1, None):
            assert (key in mapping, mapping.get(key)) == (key in model, model.get(key))


@pytest.mark.parametrize("seed", range(4))
def test_latest_last_keeps_the_order_of_changes_in_every_version(seed):
    chance = Random(seed)
    versions = [(LatestLast(), {})]
    for step in range(300):
        mapping, model = chance.choice(versions[-5:])
        changes = dict.fromkeys(chance.sample(range(0, 600, 10), chance.randint(0, 2)), step)
        others = {key: item for key, item in model.items() if key not in changes}
        versions.append((mapping | changes, others | changes))
    for mapping, model in versions:
        assert (list(mapping), len(mapping)) == (list(model), len(model))
        assert list(mapping.items()) == list(model.items())
        for key in (0, 10, 590, 5, None):
            assert (key in mapping, mapping.get(key)) == (key in model, model.get(key))
