import pytest

from pinocchio_hf.text.document import read


@pytest.mark.parametrize(
    "text",
    [
        "OK",
        "The fair drew 4,310 visitors.",
        "2031-02-01T08:00:01Z WARN sshd conn closed uid=7 addr=192.0.2.9",
        "Pt c/o SOB x3d, afebrile, tx w/ abx",
        "ibuprofen 400 mg po tid prn",
        "kubectl rollout undo deploy nginx",
        "omg lol idk tbh brb",
        "ERROR: CONN RESET BY PEER",
        "The menu has crème brûlée and coq au vin.",
        "Zhang Wei (张伟) won.",
        "The banner read:\nمرحبا بكم\nأهلا وسهلا\nIt came down in May.",
        "The sign said مرحبا بكم في المدينة الجميلة.",
    ],
)
def test_english_is_never_foreign(text):
    assert read(text).is_english


@pytest.mark.parametrize(
    "text",
    [
        "Le pont est fermé.",
        "LE PONT EST FERMÉ",
        "Il pleut à Paris.",
        "Die Brücke ist gesperrt.",
        "Der Zug kommt um 9 Uhr.",
        "La tienda abre el lunes.",
        "الجسر مغلق.",
        "大桥已关闭。",
        "他读了 The Lord of the Rings 这本书。",
    ],
)
def test_a_short_foreign_text_is_foreign(text):
    assert not read(text).is_english
