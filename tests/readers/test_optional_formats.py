import shutil
import subprocess
import sys
from zipfile import ZipFile

import pytest

from fake_models import SAMPLES
from gistree.errors import GistreeError
from gistree.readers import parse, read, read_source


def pdf_of(*pages):
    """A PDF whose pages are lists of (size, x, y, text)."""
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = " ".join(f"{3 + 2 * i} 0 R" for i in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for lines in pages:
        ink = "".join(f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET\n" for size, x, y, text in lines)
        page = f"<</Type/Page/Parent 2 0 R/Resources{font}/Contents {len(objects) + 2} 0 R>>"
        objects += [page, f"<</Length {len(ink)}>>stream\n{ink}endstream"]
    body = "".join(f"{i} 0 obj\n{text}\nendobj\n" for i, text in enumerate(objects, start=1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


def test_pdf_paragraphs_continue_across_pages_without_their_margins():
    header = (10, 50, 780, "Journal of Pipes")
    first = [
        header,
        (20, 50, 740, "Pipes"),
        (14, 50, 700, "1 Iron"),
        (10, 50, 680, "Old iron mains tend to cor-"),
    ]
    first += [
        (10, 50, 668, "rode in the wet ground and"),
        (7, 50, 60, "A footnote here."),
        (10, 300, 30, "1"),
    ]
    second = [header, (10, 50, 740, "then they start to leak."), (14, 50, 700, "2 Plastic")]
    second += [(10, 50, 680, "Plastic does not rust."), (10, 300, 30, "2")]
    document = parse(pdf_of(first, second), "x", "pdf").document
    assert (document.title, document.headings) == ("Pipes", ("1 Iron", "2 Plastic"))
    assert document.paragraph_texts == [
        "Old iron mains tend to corrode in the wet ground and then they start to leak.",
        "Plastic does not rust.",
    ]


def test_a_scan_and_an_encrypted_pdf_say_what_to_do():
    with pytest.raises(GistreeError, match=r"no text layer. Run OCR"):
        parse(pdf_of([]), "x", "pdf")
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/Root".encode()
    with pytest.raises(GistreeError, match="is encrypted"):
        parse(pdf_of([]).replace(b"/Root", lock), "x", "pdf")


def test_docx_headings_come_from_styles(tmp_path):
    rows = [
        ("Heading1", "Iron"),
        ("", "It rusts."),
        ("Heading2", "Lining"),
        ("", "It helps."),
        ("Heading1", "Clay"),
    ]
    body = "".join(
        f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>'
        for style, text in [*rows, ("", "It cracks.")]
    )
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with ZipFile(tmp_path / "a.docx", "w") as archive:
        archive.writestr("word/document.xml", f'<w:document xmlns:w="{space}"><w:body>{body}</w:body></w:document>')
    document = read(tmp_path / "a.docx")
    assert (document.headings, document.outline.brackets()) == (("Iron", "Lining", "Clay"), "[[x[x]][x]]")


@pytest.mark.skipif(not shutil.which("pandoc"), reason="needs pandoc")
@pytest.mark.parametrize(("writer", "suffix"), [("docx", "docx"), ("html", "html"), ("jats", "xml"), ("latex", "tex")])
def test_what_pandoc_writes_reads_as_the_original(tmp_path, writer, suffix):
    copy, original = tmp_path / f"a.{suffix}", SAMPLES / "article.md"
    subprocess.run(["pandoc", "-s", "--shift-heading-level-by=-1", "-t", writer, original, "-o", copy], check=True)
    found, expected = read(copy), read(original)
    assert (found.title, found.headings, found.outline) == (
        expected.title,
        expected.headings,
        expected.outline,
    )
    assert [s.replace("’", "'") for s in found.sentences] == list(expected.sentences)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_a_two_column_pdf_reads_as_its_latex(tmp_path):
    text = (SAMPLES / "paper.tex").read_text().replace("{article}", "[twocolumn]{article}")
    (tmp_path / "a.tex").write_text(text)
    subprocess.run(["pdflatex", "-interaction=batchmode", "a.tex"], cwd=tmp_path, check=True)
    found, expected = read(tmp_path / "a.pdf"), read(tmp_path / "a.tex")
    assert (found.title, found.abstract, found.outline) == (
        expected.title,
        expected.abstract,
        expected.outline,
    )
    assert found.paragraphs[:3] == expected.paragraphs[:3]


def test_latex_follows_inputs_in_its_folder_and_sets_floats_apart(tmp_path):
    (tmp_path / "part.tex").write_text("\\section*{Two}\nCaf\\'e \\emph{text}, 5\\%. % hidden\n\\input{part}")
    (tmp_path / "a.tex").write_text(
        "\\newcommand{\\ours}{Pipes}\n\\title{On \\ours}\n\\begin{document}\\maketitle\n"
        "\\section{One}\\label{a}\n"
        "\\ours{} leak~\\cite{x}.\n\\begin{figure}\\caption{A pipe}\\end{figure}\n"
        "\\begin{lstlisting}\n{ $ %\n\\end{lstlisting}\n%\\input{gone}\n\\input{part}\n\\end{document}"
    )
    document = read(tmp_path / "a.tex")
    assert (document.title, document.headings) == ("On Pipes", ("One", "Two"))
    assert document.paragraph_texts == ["Pipes leak [ref].", "Café text, 5%."]
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner" / "b.tex").write_text("\\input{../part}")
    with pytest.raises(GistreeError, match="not in its folder"):
        read(tmp_path / "inner" / "b.tex")


def test_subtitles_become_timed_sentences():
    cues = "1\n00:00:01,000 --> 00:00:04,000\n<i>Good</i> evening. This\n\n2\n00:01:05,500 --> 00:01:09,000\n"
    source = parse(cues.replace("\n", " \n") + "Good evening. This\nis a talk. Welcome.\n", "x")
    timed = [(block.seconds, block.text) for block in source.blocks]
    assert timed == [(1, "Good evening."), (3, "This is a talk."), (67, "Welcome.")] and source.unbroken
    assert read_source(SAMPLES / "talk.vtt").document.sentences[-1] == "Thank you."


def test_a_missing_library_says_how_to_get_it(monkeypatch):
    monkeypatch.delitem(sys.modules, "gistree.readers.subtitles", raising=False)
    monkeypatch.setitem(sys.modules, "webvtt", None)
    with pytest.raises(GistreeError, match=r"needs webvtt.*pip install '.\[formats\]'"):
        read(SAMPLES / "talk.vtt")
