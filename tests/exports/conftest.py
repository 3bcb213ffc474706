import pytest

from tests.exports.tale import FORMS, Tale


@pytest.fixture
def tale(tmp_path):
    return Tale(tmp_path)


@pytest.fixture(params=FORMS)
def form(request):
    return request.param


@pytest.fixture(params=[False, True], ids=["full", "story"])
def story(request):
    return request.param
