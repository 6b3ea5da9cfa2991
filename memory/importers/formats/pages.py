"""Saved web pages."""

from dataclasses import replace
from datetime import datetime

from wakeful.memory.importers.files import File
from wakeful.memory.importers.formats.documents import PICTURES, document, document_id
from wakeful.memory.importers.formats.markup import MAX_DEPTH, is_cut_short, shown_text
from wakeful.memory.importers.items import Found, Unreadable, excerpt, fault, left_out
from wakeful.memory.importers.options import Options

_MARGINS = "//nav | //aside | //footer | //*[@role='navigation' or @role='banner' or @role='contentinfo']"


def read(file: File, options: Options) -> Found:
    """The page's article. Where that would leave out more than its menus and margins, all its text."""
    import html_text
    import trafilatura

    # Given bytes, trafilatura goes by the charset that the page declares.
    page = file.read() if options.encoding == "utf-8-sig" else file.read_text(options.encoding)
    dating = {"extensive_search": False, "original_date": True}
    found = trafilatura.bare_extraction(page, favor_recall=True, with_metadata=True, date_extraction_params=dating)
    author = time = None
    if isinstance(found, trafilatura.settings.Document) and found.text:
        article = found.text if (found.title or "") in found.text else f"{found.title}\n\n{found.text}"
        author, time = found.author, datetime.fromisoformat(found.date) if found.date else None
    else:
        article = trafilatura.html2txt(page)

    tree = trafilatura.load_html(page)
    if tree is None:  # a fragment, such as one paragraph
        tree = html_text.parse_html(file.read_text(options.encoding))
    if is_cut_short(tree):
        reason = f"its HTML is nested over {MAX_DEPTH} deep, and cannot be read from there: print it to a PDF"
        yield fault("", Unreadable(reason))
    has_pictures, margins, kept = bool(tree.xpath("//img")), [], set(article.split())
    for margin in tree.xpath(_MARGINS):
        margins.append(html_text.extract_text(margin))
        margin.clear(keep_tail=True)
    shown = shown_text(tree)
    if not (article.strip() or shown):
        raise Unreadable("it has no text: it may be drawn by a script, so print it to a PDF")
    if kept.issuperset(shown.split()):
        yield document(file, article, author, time)
    else:
        title = " ".join(tree.xpath("string(//title)").split())
        shown = shown if title in shown else f"{title}\n\n{shown}"
        kept = set(shown.split())
        yield replace(document(file, shown, author, time), former_id=document_id(article))
    if unread := [text for text in margins if not kept.issuperset(text.split())]:
        yield left_out(excerpt(" / ".join(unread)), "a page's menus, sidebars and footer are not read")
    if has_pictures:
        yield left_out("", PICTURES)
