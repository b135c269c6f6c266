"""Published figures, through a stored record."""

import pytest

from tests.imports.ways import post_file
from tests.making import make_rubric, make_set
from tests.records.test_figures import calibrate, mapping_of


@pytest.fixture
def stored(api, owner, project):
    def result(data, scale, **options):
        client, target = api(owner), make_set(owner, make_rubric(owner, project, scale=scale))
        assert post_file(client, target, data, mapping_of(options)).status_code == 201
        return calibrate(client, project)["result"]

    return result


def test_kappas_between_annotators(stored, reference_data):
    raters = ["annotator1", "annotator2", "annotator3"]
    pairs = stored((reference_data / "pandalm.csv").read_bytes(), "pairwise", judge="gpt35", human=raters)[
        "rater_pairs"
    ]
    assert [round(pair["figures"]["kappa"]["value"], 2) for pair in pairs] == [0.85, 0.88, 0.86]


@pytest.mark.parametrize(("judge", "same"), [("gpt4", 91), ("chatgpt", 64), ("falcon", 14)])
def test_swap_consistency(stored, reference_data, judge, same):
    data = (reference_data / "llmbar-natural.csv").read_bytes()
    result = stored(data, "pairwise", judge=judge, swapped=f"{judge}_swapped", reference="gold")
    assert result["figures"]["swap_consistency"]["count"] == same


@pytest.mark.parametrize(("judge", "advantage"), [("gpt4o", 0.48), ("llama31", 0.58)])
def test_alternative_annotator_test(stored, reference_data, judge, advantage):
    data = (reference_data / "summeval.csv").read_bytes()
    figures = stored(data, "1-5", judge=judge, human=["expert1", "expert2", "expert3"])["figures"]
    assert figures["alt_test_winning_rate"]["value"] == 0
    assert round(figures["alt_test_advantage"]["value"], 2) == advantage


def test_ndcg(stored, reference_data):
    def lines(name):
        return map(str.split, (reference_data / "trec" / name).read_text().splitlines())

    ranks = {(query, doc): rank for query, _, doc, rank, *_ in lines("bm25.run")}
    rows = [f"{query},{ranks.get((query, doc), '')},{grade},{grade}" for query, _, doc, grade in lines("nist.qrels")]
    data = "\n".join(["query,bm25,nist,copy", *rows]).encode()
    result = stored(data, "0-3", judge="copy", reference="nist", query="query", rank="bm25")
    assert result["ranking"]["rankers"]["bm25"]["reference"] == pytest.approx(0.4458, abs=5e-5)
