import pytest

from helpers import studies


@pytest.fixture(scope="session")
def adult():
    return studies.adult_study()


@pytest.fixture(scope="session")
def iris():
    return studies.iris_study()
