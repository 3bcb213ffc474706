import pytest

from tests.exports.tale import FORMS, SALTMERE, Tale


@pytest.fixture
def tale(tmp_path):
    return Tale(tmp_path)


@pytest.fixture(scope="session")
def saltmere(tmp_path_factory):
    """Twelve scenes, which no test may add to."""
    tale = Tale(tmp_path_factory.mktemp("saltmere"))
    tale.play(*SALTMERE)
    return tale


@pytest.fixture(params=FORMS)
def form(request):
    return request.param


@pytest.fixture(params=[False, True], ids=["full", "story"])
def story(request):
    return request.param
