import re
from pathlib import Path

import pytest

from experiments import calibration, paper
from experiments.claims import CLAIMS
from prunelab import PrunelabError, Results
from tests.reporting.synthetic import made_up

ROOT = Path(__file__).parents[2]


def test_every_shipped_experiment_is_in_the_paper():
    shipped = {path.stem for path in (ROOT / "conf" / "experiment").glob("*.yaml")}
    assert shipped - {"explain"} == set(paper.KEY_FIGURES) == set(CLAIMS)


def test_the_readme_shows_the_results_and_its_links_lead_somewhere(tmp_path):
    (tmp_path / "figures").mkdir()
    for name in ("report.html", "scores.csv", "figures/explain_a.pdf", "figures/explain_a.png"):
        (tmp_path / name).touch()
    explained = Results({"question": "How?"}, None, None, tmp_path)

    def score(row):
        return {"accuracy": 0.8 + 0.025 * (row["method"] == "no pruning")}

    results = made_up(8, {"method": ["baseline", "no pruning"]}, score, baseline="baseline")
    rates = calibration.rates([{("Design", "Test"): n < 3} for n in range(10)])
    files = paper.assemble({"ablation_c45": results}, explained, rates)

    text = files["README.md"].decode()
    assert "lowers its accuracy | **contradicted** | +2.50 points [+2.50, +2.50]" in text
    assert re.search("<sub>.*Holm.*</sub>", text)
    assert "| Design | Test | 30.0% [6.7%, 65.2%] | above alpha |" in text
    for link in re.findall(r"\]\(([^)#]+)", text):
        outside = link.startswith("../../") and (ROOT / link.removeprefix("../../")).exists()
        assert outside or any(name.startswith(link) for name in files), link
    assert [name for name in files if name.endswith((".png", "scores.csv"))] == [
        "ablation_c45/figures/ablation.png"
    ]
    assert "explain/figures/explain_a.pdf" in files


def test_only_its_own_outdated_files_are_removed(tmp_path):
    paper.write({"a/old.csv": b"1", "gone/tables/old.csv": b"1", "kept.md": b"1"}, tmp_path)
    (tmp_path / "a" / "mine.csv").write_text("notes")
    paper.write({"kept.md": b"2"}, tmp_path)
    left = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*")}
    assert left == {paper.LEDGER, "a", "a/mine.csv", "kept.md"}
    assert (tmp_path / "kept.md").read_bytes() == b"2"


def test_too_large_a_paper_is_refused(tmp_path):
    with pytest.raises(PrunelabError, match="past its limit"):
        paper.write({"large": bytes(paper.MOST_BYTES + 1)}, tmp_path)
    assert not list(tmp_path.iterdir())
