import pytest

from meeplegym.envs.core.data import Data


def test_a_key_that_one_dict_has_is_no_attribute_of_another():
    ogre, wall = Data(hp=3, items=[]), Data(height=2)
    assert (ogre.hp, ogre.hp, Data(hp=5).hp) == (3, 3, 5)
    assert not hasattr(wall, "hp") and not hasattr(Data, "hp")
    with pytest.raises(AttributeError, match="there is no 'hp' here, only: height"):
        _ = wall.hp
    assert list(ogre.items()) == [("hp", 3), ("items", [])]
