import json
import tracemalloc

import pytest

from wakeful.memory.recall import model_files
from wakeful.memory.recall.embedders import DEFAULT_EMBEDDER, MULTILINGUAL_EMBEDDER
from wakeful.memory.recall.local_embedder import SAFETENSORS, WEIGHTS, LocalEmbedder, local_embedder

RECORDS = [
    {"id": "dog", "text": "Our puppy chewed the couch"},
    {"id": "bill", "text": "The electricity bill is overdue"},
    {"id": "trip", "text": "We fly to Lisbon for the holidays"},
]


def test_an_english_memory_is_found_in_other_languages_after_a_switch(multilingual, open_mind):
    before = open_mind()
    before.memory.ingest(RECORDS)
    before.close()
    mind = open_mind(embedder="multilingual")
    asked = ["Was hat der Hund zerkaut?", "Счёт за свет не оплачен?", "我们假期去哪里？"]
    assert [mind.memory.recall(query)[0].id for query in asked] == ["dog", "bill", "trip"]
    assert mind.runtime.home.embedding.name == MULTILINGUAL_EMBEDDER


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Щенок погрыз диван, «вчера» ёжик.", ["щенок", "погрыз", "диван", "вчера", "ежик"]),
        ("I don't like Bo's e-mail", ["like", "bo", "e", "mail"]),
        ("小狗,iPhone也坏了。", ["小", "狗", "iphone", "也", "坏", "了"]),
        ("ลูกหมากัด", ["ลูก", "หมา", "กัด"]),
        ("मेरा कुत्ता", ["मेरा", "कुत्ता"]),
        (" ", []),
    ],
)
def test_each_sentencepiece_token_has_its_word(multilingual, text, words):
    chunk = multilingual.query(text)
    assert list(dict.fromkeys(chunk.words)) == words
    assert len(chunk.tokens) == len(chunk.words)


def test_a_tokens_vector_is_nearest_to_that_of_its_translation(multilingual):
    ((english,),) = multilingual.passages([("Bo", "The dog sleeps on the sofa, in the kitchen")])
    russian = multilingual.query("На кухне собака спит на диване")
    pairs = {
        word: english.words[(english.tokens @ token).argmax()]
        for word, token in zip(russian.words, russian.tokens, strict=True)
    }
    assert (pairs["кухне"], pairs["собака"]) == ("kitchen", "dog")


@pytest.mark.parametrize("text", ["Our puppy chewed the sofa", "The ferry to Åland leaves at 7:15. " * 30])
def test_safetensors_give_nearly_the_vectors_of_the_onnx_file(bert_folder, text):
    (ours,) = LocalEmbedder(str(bert_folder)).passages([("Bo", text)])
    (theirs,) = local_embedder(DEFAULT_EMBEDDER).passages([("Bo", text)])
    for one, other in zip(ours, theirs, strict=True):
        assert one.vector @ other.vector > 0.98
        assert (one.tokens * other.tokens).sum(axis=1).mean() > 0.98


def test_the_word_table_stays_on_disk(bert_folder):
    tracemalloc.start()
    try:
        LocalEmbedder(str(bert_folder)).query("Our puppy chewed the sofa")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 0.7 * (bert_folder / SAFETENSORS).stat().st_size  # the table is half of the file


@pytest.mark.parametrize(("name", "value"), [("model_type", "mpnet"), ("hidden_act", "relu")])
def test_another_architecture_is_refused(bert_folder, open_mind, name, value):
    config = json.loads((bert_folder / "config.json").read_text())
    (bert_folder / "config.json").unlink()
    (bert_folder / "config.json").write_text(json.dumps({**config, name: value}))
    memory = open_mind(embedder=str(bert_folder)).memory
    memory.ingest(RECORDS)
    memory.recall("puppy")
    assert f"only plain BERT runs without an ONNX file, and its {name} is {value}" in memory.warning


def test_the_quantized_file_is_preferred(tmp_path):
    (tmp_path / "onnx").mkdir()
    for file in (SAFETENSORS, "onnx/model.onnx", "onnx/model_quint8_avx2.onnx"):
        (tmp_path / file).touch()
        assert model_files.first_of(str(tmp_path), WEIGHTS) == file


def test_only_a_large_download_is_announced(monkeypatch, caplog):
    sizes = {"tokenizer.json": 9_000_000, "model.onnx": 118_000_000}
    monkeypatch.setattr(model_files, "_size_on_hub", lambda model, file: sizes[file])
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda model, file: file)
    for file in sizes:
        model_files.fetch("some/model", file)
    assert caplog.messages == ["Downloading the embedder some/model (118 MB). This happens only once."]
