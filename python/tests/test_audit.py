from pathlib import Path

import tictally


def test_the_sample(sample: Path) -> None:
    findings = tictally.audit(sample)
    assert [findings[key] for key in ("boards", "x", "o", "invalid", "rules")] == [200, 108, 47, 0, "x-first"]
    assert findings["read_as"] == [tictally.count(sample).read_as]


def test_rules() -> None:
    assert tictally.audit(["O........"])["legal_if_o_opens"] == 1
    assert tictally.audit(["O........"], rules="any-first")["invalid"] == 0


def test_labels() -> None:
    rows = [{"board": "XXXOO....", "winner": "x"}] * 3 + [{"board": "XOXXOOOXX", "winner": "o"}]
    assert tictally.audit(rows, label="winner")["label_mismatches"] == 1


def test_overlap_with_data_of_another_kind(tmp_path: Path) -> None:
    train = tmp_path / "train.txt"
    train.write_text("XXXOO....\n")
    assert tictally.audit(["XXXOO....", "XXXOO....", "XO......."], against=train)["overlap"] == 2
