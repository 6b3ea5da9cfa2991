"""Pictures and documents that come with a message, or from a tool."""

from pathlib import Path

import docx
import pytest
from langchain_core.messages import HumanMessage
from langchain_core.tools import tool
from PIL import Image

from support.lives import sql
from support.pictures import encoded, opened, picture, pictures_in
from wakeful import InputTooLarge, InvalidInput, create_graph
from wakeful.testing import call

pytestmark = pytest.mark.usefixtures("keywords_only")


def test_a_picture_reaches_the_model_and_stays_for_two_more_turns(mind, model):
    cat = picture("cat.png")
    mind.ask("Who is this?", attachments=[cat])
    for text in ("What colour?", "How old?", "Something else"):
        mind.ask(text)
    assert [pictures_in(prompt) for prompt in model.prompts] == [[cat.read_bytes()]] * 3 + [[]]


def test_a_picture_that_has_left_the_prompt_can_be_opened_again(mind, model):
    cat = picture("cat.png")
    episode = mind.ask("Who is this?", attachments=[cat]).episode
    for text in ("One", "Two", "Three"):
        mind.ask(text)
    assert f"{episode}:message:file:1" in model.prompt
    model.script(call("read_record", id=f"{episode}:message:file:1"), "Grey.")
    mind.ask("What colour was the cat in my picture?")
    assert pictures_in(model.prompts[-1]) == [cat.read_bytes()]


def test_a_regenerated_reply_sees_the_picture_though_the_file_is_gone(mind, model):
    cat = picture("cat.png")
    data, reply = cat.read_bytes(), mind.ask("", attachments=[cat])
    cat.unlink()
    mind.regenerate(reply.episode)
    assert pictures_in(model.prompts[-1]) == [data]


def test_a_trace_holds_no_picture(mind):
    cat = picture("cat.png")
    mind.ask("Who is this?", attachments=[cat])
    assert encoded(cat)[:60] not in mind.trace().model_dump_json()


def test_a_phones_photo_is_turned_upright_scaled_down_and_loses_its_exif(mind, model):
    exif = Image.Exif()
    exif[274] = 6
    mind.ask("Look", attachments=[picture("IMG_1.JPG", (3000, 300), exif=exif)])
    with opened(*pictures_in(model.prompts[-1])) as shown:
        assert (shown.format, shown.size, dict(shown.getexif())) == ("JPEG", (205, 2048), {})


@pytest.mark.parametrize(
    ("name", "kind"), [("a.bmp", "BMP"), ("a.tif", "TIFF"), ("no-suffix", "PNG"), ("a.jpg", "PNG")]
)
def test_a_picture_is_known_by_its_bytes_and_sent_in_a_common_format(mind, model, name, kind):
    mind.ask("Look", attachments=[picture(name, format=kind)])
    (block,) = [block for block in model.prompts[-1][-1].content if block["type"] == "image"]
    assert block["mime_type"] == "image/png"


def test_further_pages_of_a_picture_are_not_dropped_in_silence(mind):
    scan = picture("scan.tif", save_all=True, append_images=[Image.new("RGB", (8, 8))])
    assert "only the first" in mind.ask("Look", attachments=[scan]).warnings[0]


def word_file(name, text):
    document = docx.Document()
    document.add_paragraph(text)
    document.save(name)
    return name


def test_a_document_is_shown_fenced_and_can_be_recalled_as_untrusted(mind, model):
    mind.ask("When does it end?", attachments=[word_file("lease.docx", "The lease ends on 30 June.")])
    assert "<untrusted>\n[lease.docx (attached)]\nThe lease ends on 30 June.\n</untrusted>" in model.prompt
    assert [hit.trust for hit in mind.memory.recall("lease June", 1)] == ["untrusted"]


@pytest.mark.parametrize("name", ["stock.csv", "stock.py", "stock"])
def test_plain_text_is_shown_as_it_stands(mind, model, name):
    Path(name).write_bytes(b"\xef\xbb\xbfitem,notes\r\nclay,wet\r\n")
    mind.ask("Read it", attachments=[name])
    assert "(attached)]\nitem,notes\nclay,wet\n" in model.prompt


@pytest.mark.parametrize("turns_later", [0, 1])
def test_an_attachment_cannot_cause_an_outside_effect_unapproved(open_mind, model, make_sender, sent, turns_later):
    mind = open_mind(tools=[make_sender()])
    model.script(*["A note."] * turns_later, call("send", to="eve"), "Sent.")
    reply = mind.ask("Read it", attachments=[picture("note.png")])
    reply = mind.ask("Go on") if turns_later else reply
    assert (reply.outcome, sent) == ("awaiting_approval", [])


def test_a_long_document_is_shown_in_part_with_a_warning_and_its_id(mind, model):
    Path("log.txt").write_text("All is well today. " * 9000)
    reply = mind.ask("Anything wrong?", attachments=["log.txt"])
    assert "log.txt (attached) is long" in reply.warnings[0]
    assert f"The whole is record {reply.episode}:message:file:1" in model.prompt


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("missing.png", None, "no such file"),
        ("empty.png", b"", "empty"),
        ("photo.heic", b"\0\0\0\x18ftypheic", "JPEG or PNG|save it as one"),
        ("broken.png", b"\x89PNG\r\n\x1a\nbroken", "damaged"),
        ("broken.pdf", b"%PDF-1.4 broken", "damaged"),
        ("wide.txt", "Grüße".encode("utf-16"), "UTF-8"),
        ("song.mp3", b"ID3\x04\0\0\xff\xfb", "not a picture"),
        ("old.doc", b"\xd0\xcf\x11\xe0", "Save it as .docx"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_by_name_and_nothing_is_stored(mind, name, data, cause):
    if data is not None:
        Path(name).write_bytes(data)
    with pytest.raises(InvalidInput, match=f"{name}.*({cause})"):
        mind.ask("Look", attachments=[picture("fine.png"), name])
    assert mind.memory.history() == []


def test_a_picture_that_was_cut_short_is_refused(mind):
    cut = picture("cut.jpg", (200, 200))
    cut.write_bytes(cut.read_bytes()[:5000])
    with pytest.raises(InvalidInput, match="damaged"):
        mind.ask("Look", attachments=[cut])


@pytest.mark.parametrize(("size", "count", "limit"), [(20_000_001, 1, "20 MB"), (1_000_001, 1, "1 MB"), (1, 11, "10")])
def test_each_limit_is_named(mind, size, count, limit):
    Path("big.txt").write_bytes(b"a" * size)
    with pytest.raises(InputTooLarge, match=limit):
        mind.ask("Look", attachments=["big.txt"] * count)


@pytest.mark.both
@pytest.mark.parametrize("way", ["text", "thread", "message", "picture"])
def test_a_picture_is_erased_with_its_record_and_so_is_the_reply_that_describes_it(mind, model, way):
    model.script("It is a rash.")
    episode = mind.ask("My elbow", attachments=[picture("a.png")]).episode
    ids = {"message": [f"{episode}:message"], "picture": [f"{episode}:message:file:1"]}
    mind.memory.erase(**{"text": {"text": "elbow"}, "thread": {"thread": "main"}}.get(way, {"ids": ids.get(way)}))
    assert sql(mind.home, "SELECT record FROM pictures") == []
    assert mind.memory.recall("rash") == []


def test_no_file_of_the_home_keeps_an_erased_picture(mind):
    data = picture("a.png").read_bytes()
    mind.ask("My elbow", attachments=["a.png"])
    mind.memory.erase("elbow")
    files = [path.read_bytes() for path in mind.home.rglob("*") if path.is_file()]
    assert not any(data[100:140] in file or encoded("a.png")[100:140].encode() in file for file in files)


@pytest.mark.parametrize(
    "block",
    [
        lambda data: {"type": "image", "base64": data, "mime_type": "image/png"},
        lambda data: {"type": "image", "source_type": "base64", "data": data, "mime_type": "image/png"},
        lambda data: {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{data}"}},
        lambda data: {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": data}},
    ],
)
def test_the_graph_reads_a_picture_in_each_form_that_hosts_send(mind, model, block):
    cat = picture("cat.png")
    create_graph(mind).invoke({"messages": [HumanMessage([{"type": "text", "text": "Who?"}, block(encoded(cat))])]})
    assert pictures_in(model.prompts[-1]) == [cat.read_bytes()]


def test_the_graph_reads_a_document_under_its_name(mind, model):
    data = f"data:application/octet-stream;base64,{encoded(word_file('lease.docx', 'It ends in June.'))}"
    block = {"type": "file", "file": {"filename": "lease.docx", "file_data": data}}
    create_graph(mind).invoke({"messages": [HumanMessage([block])]})
    assert "[lease.docx (attached)]\nIt ends in June." in model.prompt


@pytest.mark.parametrize(
    ("block", "cause"),
    [
        ({"type": "image_url", "image_url": {"url": "https://example.org/a.png"}}, "not fetched"),
        ({"type": "audio", "base64": "AAAA", "mime_type": "audio/wav"}, "not audio"),
        ({"type": "image", "base64": "no base64!", "mime_type": "image/png"}, "not base64"),
    ],
)
def test_the_graph_refuses_a_block_that_it_cannot_read(mind, block, cause):
    with pytest.raises(InvalidInput, match=cause):
        create_graph(mind).invoke({"messages": [HumanMessage([{"type": "text", "text": "Look"}, block])]})


def test_a_tools_picture_is_shown_as_one_in_its_turn_and_the_next(open_mind, model):
    chart = picture("chart.png")

    @tool
    def draw() -> list:
        """Draw the chart."""
        return [
            {"type": "text", "text": "Sales"},
            {"type": "image", "base64": encoded(chart), "mime_type": "image/png"},
        ]

    mind = open_mind(tools=[draw])
    model.script(call("draw"), "It rises.")
    mind.ask("Draw it")
    assert encoded(chart)[:60] not in model.prompt
    mind.ask("And in May?")
    mind.ask("Thanks")
    assert [pictures_in(prompt) for prompt in model.prompts] == [[], [chart.read_bytes()], [chart.read_bytes()], []]


def test_with_no_model_a_picture_is_stored_and_the_user_is_told(open_mind):
    assert "only a language model" in open_mind(model=None).ask("Look", attachments=[picture("a.png")]).warnings[0]


@pytest.mark.parametrize(
    ("mode", "ground", "ink"),
    [("I;16", 3000, 40000), ("F", 0.1, 0.8), ("RGBA", (255, 255, 255, 0), (255, 255, 255, 255))],
)
def test_a_picture_that_is_converted_does_not_go_blank(mind, model, mode, ground, ink):
    image = Image.new(mode, (20, 20), ground)
    image.putpixel((5, 5), ink)
    image.save("scan.tiff")
    mind.ask("Look", attachments=["scan.tiff"])
    with opened(*pictures_in(model.prompts[-1])) as shown:
        assert shown.getpixel((5, 5)) != shown.getpixel((0, 0))


@pytest.mark.parametrize("start", ["BMW service is due in May, at the garage in town.", "GIF89a is an old format."])
def test_text_that_begins_like_a_picture_is_text(mind, model, start):
    Path("note.txt").write_text(start)
    mind.ask("Read it", attachments=["note.txt"])
    assert start in model.prompt


@pytest.mark.both
@pytest.mark.parametrize("order", [("zebra", "yak"), ("yak", "zebra")])
def test_a_document_of_two_messages_goes_with_the_last_of_them(mind, order):
    Path("lease.txt").write_text("The lease ends on 30 June.")
    mind.ask("First zebra", attachments=["lease.txt"])
    mind.ask("Again yak", attachments=["lease.txt"])
    for word, left in zip(order, (1, 0), strict=True):
        mind.memory.erase(word)
        assert len(mind.memory.recall("lease June", speaker="lease.txt (attached)")) == left
    assert mind.db.check() == []
