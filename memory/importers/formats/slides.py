"""PowerPoint presentations: the text of each slide, the numbers of its charts, and the speaker's notes."""

from collections.abc import Iterator
from typing import Any

from wakeful.memory.importers.files import File
from wakeful.memory.importers.formats.documents import document, open_package, unread_parts
from wakeful.memory.importers.formats.word import shown_text
from wakeful.memory.importers.items import Found, files_extra, left_out
from wakeful.memory.importers.options import Options


def read(file: File, _: Options) -> Found:
    with files_extra():
        import pptx

    content, parts = open_package(file, "a PowerPoint presentation")
    deck, texts = pptx.Presentation(content), []
    for number, slide in enumerate(deck.slides, 1):
        lines = shown_text(slide.element).splitlines()
        for chart in (link.target_part.chart for link in slide.part.rels.values() if link.reltype.endswith("/chart")):
            try:
                lines += _chart(chart)
            except (ValueError, NotImplementedError):  # the library knows no 3-D bars, stocks or surfaces
                yield left_out(f"slide {number}", "a chart of this kind is not read")
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame) and notes.text.strip():
            lines.append(f"Notes: {notes.text}")
        if lines := [line for line in lines if line.strip()]:
            texts.append("\n".join([f"Slide {number}", *lines]))
        else:
            yield left_out(f"slide {number}", "it has no text")
    about = deck.core_properties  # where there are none, it makes some up with today's date
    time = about.modified or about.created if "docProps/core.xml" in parts else None
    yield document(file, "\n\n".join(texts), about.author, time)
    yield from unread_parts(parts)


def _chart(chart: Any) -> Iterator[str]:
    yield f"Chart: {chart.chart_title.text_frame.text if chart.has_title else ''}".strip()
    for plot in chart.plots:
        labels = list(plot.categories)
        for series in plot.series:
            values = ["" if value is None else f"{value:.15g}" for value in series.values]
            named = (f"{label} {value}" for label, value in zip(labels, values, strict=False))
            yield f"{series.name}: {', '.join(named if labels else values)}"
