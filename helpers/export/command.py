"""The `course-report` command."""

import argparse
import io
import shutil
import sys
import tempfile
from pathlib import Path

import nbformat

from helpers.export import PARTS, TEMPLATES, BuildError
from helpers.export.chapters import (
    find_folder,
    for_storage,
    named_notebooks,
    numbered_notebooks,
    read_chapters,
    read_whole,
)
from helpers.export.pandoc import require_pandoc
from helpers.export.running import run
from helpers.export.stored import require_current_outputs
from helpers.export.words import Cover
from helpers.files.datasets import BUNDLE
from helpers.files.replacing import replace_files
from helpers.files.settings import load_settings
from helpers.files.staging import redirect, staged_files
from helpers.files.writing import require_replaceable
lazy from helpers.export.assembling import Report, assemble
lazy from helpers.export.formats import typeset_all
lazy from helpers.export.word_styles import open_template

FORMATS = {None: ["html", "pdf"], "all": ["html", "pdf", "docx"]}
FORMATS |= {kind: [kind] for kind in FORMATS["all"]}


def build(options: argparse.Namespace) -> None:
    folder, kinds = find_folder(), FORMATS[options.format]
    settings, chapters = load_settings(folder), read_chapters(folder, options.part)
    require_pandoc()  # These two could fail only after every notebook had run.
    if "docx" in kinds and settings.word_template:
        open_template(settings.word_template)
    usual = folder.resolve().parent / "report"
    out, name = options.out or usual, f"report-{options.part}" if options.part else "report"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        scratch, language = Path(temporary), settings.language
        if options.no_run:
            require_current_outputs(chapters, settings)
        else:
            redirect(scratch, usual, out)
            run(chapters, scratch, vector=True)
        predictions = staged_files(scratch)
        files = dict(predictions)
        body = assemble(chapters, scratch, language, not options.no_code, options.appendix)
        cover = Cover.of(settings, options.author, options.part)
        report = Report(body, cover, language, scratch, chapters)
        print("Typesetting:", ", ".join(kinds).upper(), flush=True)
        for kind, content in typeset_all(report, kinds, settings).items():
            files[out / f"{name}.{kind}"] = content
    for path, content in predictions.items():  # A file may have been saved there meanwhile.
        require_replaceable(path, content)
    replace_files(files)
    for path in files:
        print("Wrote", path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def refresh(options: argparse.Namespace) -> None:
    folder = find_folder()
    paths = named_notebooks(folder, options.names) if options.names else numbered_notebooks(folder)
    chapters = [read_whole(path) for path in paths]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        run(chapters, Path(scratch), vector=False)
    files = {c.path: (nbformat.writes(for_storage(c.notebook)) + "\n").encode() for c in chapters}
    edited = [chapter.path for chapter in chapters if chapter.changed_on_disk()]
    replace_files({path: content for path, content in files.items() if path not in edited})
    if edited:
        raise BuildError(
            f"Changed during the run, and so left alone: {', '.join(p.name for p in edited)}. "
            "Refresh again to store new outputs there."
        )


def new(options: argparse.Namespace) -> None:
    names, target = ("notebooks", "data"), options.directory
    if taken := [name for name in names if (target / name).exists()]:
        raise BuildError(
            f"{target / taken[0]} exists already, and was left alone. Name a new folder."
        )
    for name in names:
        shutil.copytree(BUNDLE / name, target / name, ignore=shutil.ignore_patterns(".*", "__*"))
    if not (target / "README.md").exists():
        shutil.copyfile(TEMPLATES / "README.md", target / "README.md")
    print(f"Wrote {target}. Edit notebooks/report.toml there, then run: course-report build")


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="course-report", description="Build the course report.")
    commands = top.add_subparsers(required=True, metavar="COMMAND")
    command = commands.add_parser("build", help="run the notebooks and write the report")
    command.set_defaults(act=build)
    command.add_argument(
        "--format", choices=[*FORMATS["all"], "all"], help="without it, html and pdf"
    )
    command.add_argument("--out", type=Path, metavar="DIR", help="write here instead of report/")
    command.add_argument("--author", help="instead of the author in report.toml")
    command.add_argument("--part", choices=PARTS, help="one part, as a report of its own")
    command.add_argument("--no-code", action="store_true", help="prose, tables and figures only")
    command.add_argument("--no-run", action="store_true", help="use the notebooks' stored outputs")
    command.add_argument("--appendix", action="store_true", help="add the textbook files it uses")
    command = commands.add_parser("new", help="write an editable copy of the notebooks and data")
    command.set_defaults(act=new)
    command.add_argument("directory", type=Path)
    command = commands.add_parser("refresh", help="re-run the notebooks and store their outputs")
    command.set_defaults(act=refresh)
    command.add_argument("names", nargs="*", help="such as 3 or exercises; all chapters if none")
    return top


def main(arguments: list[str] | None = None) -> int:
    options = parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):  # A Windows console may lack a path's characters.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        options.act(options)
    except (BuildError, OSError, ValueError) as error:
        print(f"course-report: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\ncourse-report: stopped. The previous files are unchanged.", file=sys.stderr)
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
