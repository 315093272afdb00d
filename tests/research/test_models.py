import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from gcscreen.research.models import LocalModel
from gcscreen.research.queries import local_models
from tests.people import screen
from tests.research.files import POINTS, SEX


@pytest.fixture
def upload(sign_in):
    client = sign_in("administrator")

    def upload(content, encoding="utf-8"):
        file = SimpleUploadedFile("model.json", json.dumps(content).encode(encoding))
        upload.count += 1
        return client.post(reverse("models"), {"file": file, "page": upload.count}, follow=True)

    upload.count = 0
    return upload


def with_term(**term):
    example = {"inputs": {"sex": "male", term["input"]: "A"}, "expected": 2}
    return POINTS | {"terms": [SEX, term], "examples": [example]}


def test_a_model_is_shown_until_it_is_withdrawn(upload, client, clinic):
    upload(POINTS, "utf-8-sig")
    result = reverse("screening", args=[screen(clinic).pk])
    assert "Invented score" in client.get(result).text
    pk = LocalModel.objects.get().pk
    assert client.get(reverse("model_file", args=[pk])).json() == POINTS
    client.post(reverse("withdraw_model", args=[pk]))
    assert "Invented score" not in client.get(result).text
    upload(POINTS)
    assert len(local_models()) == 1


def test_a_rule_for_one_kind_of_cancer_says_so_and_replaces_no_other(upload, client, clinic):
    upload(POINTS)
    named = "Invented score (diffuse cancer only)"
    assert named in upload(POINTS | {"outcome": "diffuse"}).text
    assert [model.outcome for model in local_models()] == ["", "diffuse"]
    assert named in client.get(reverse("screening", args=[screen(clinic).pk])).text


def test_a_version_means_one_thing_and_the_latest_is_used(upload):
    upload(POINTS)
    upload(POINTS)
    assert "Give a new version" in upload(POINTS | {"tiers": {}}).text
    upload(POINTS | {"tiers": {}, "version": "2"})
    assert [model.version for model in local_models()] == ["2"]
    assert LocalModel.objects.count() == 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (with_term(input="caga", levels={"A": 0}), "not collected"),
        (with_term(input="finding", levels={"A": 0}), "not collected"),
        (with_term(input="smoking", levels={"A": 0, "no": 0, "yes": 1}), "from: no, yes"),
        (with_term(input="smoking", coefficient=0), "from: no, yes"),
        (with_term(input="pg1", levels={"A": 0}), "is a number"),
        (with_term(input="abc_miki", levels={"A": 0, "B": 1}), "C, D, E, or list it"),
        (POINTS | {"name": "cai 2019"}, "published model"),
        (POINTS | {"\ud800": 1}, "Model file:"),
    ],
)
def test_refusals(upload, content, cause):
    assert cause in upload(content).text
    assert not local_models()


def test_a_term_may_say_whom_it_does_not_cover(upload):
    upload(with_term(input="abc_miki", levels={"A": 0, "B": 1}, not_covered=["C", "D", "E"]))
    assert local_models()[0].result({"sex": "male", "abc_miki": "C"}) is None
