"""The report as one HTML file, which needs no server and loads nothing."""

from pathlib import Path

from markupsafe import Markup

from cypher.drafts import drafted
from jobs.errors import JobError
from wrenchgraph.answers import report
from wrenchgraph.web.templating import templates


def html_of(answer: report.Report) -> str:
    style = Markup((Path(__file__).parent / "static/style.css").read_text(encoding="utf-8"))
    return templates.get_template("report_file.html").render(answer=answer, style=style, is_file=True)


def write(html: str, path: Path) -> None:
    """The file appears whole or not at all."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise JobError(f"A report is an HTML file. End {path.name} in .html.")
    try:
        with drafted(path) as draft:
            draft.write_text(html, encoding="utf-8")
    except OSError as error:
        raise JobError(f"Cannot write {path}: {error.strerror or error}") from error
