from pathlib import Path

import pytest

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


def test_labels_that_do_not_speak_need_their_meaning() -> None:
    rows = [{"board": "XXXOO....", "y": 1}, {"board": "OOOXX.X..", "y": -1}, {"board": "XOXXOOOXX", "y": 0}]
    with pytest.raises(ValueError, match='label_means="reward"'):
        tictally.audit(rows, label="y")
    for means in ["reward", "1=x,-1=o,0=draw"]:
        assert tictally.audit(rows, label="y", label_means=means)["label_mismatches"] == 0
    swapped = tictally.audit(rows, label="y", label_means={1: "o", -1: tictally.Outcome.X, 0: "draw"})
    assert swapped["label_mismatches"] == 2


def test_a_map_may_name_a_missing_label() -> None:
    rows = [{"board": "XXXOO....", "winner": "x"}, {"board": "XOXXOOOXX", "winner": None}]
    assert tictally.audit(rows, label="winner", label_means={None: "draw"})["label_mismatches"] == 0


def test_a_bad_meaning_is_refused() -> None:
    rows = [{"board": "XXXOO....", "y": 1}]
    with pytest.raises(ValueError, match="unknown meaning of labels"):
        tictally.audit(rows, label="y", label_means="rewards")
    with pytest.raises(ValueError, match="label_means needs label"):
        tictally.audit(rows, label_means="reward")


def test_overlap_with_data_of_another_kind(tmp_path: Path) -> None:
    train = tmp_path / "train.txt"
    train.write_text("XXXOO....\n")
    assert tictally.audit(["XXXOO....", "XXXOO....", "XO......."], against=train)["overlap"] == 2
