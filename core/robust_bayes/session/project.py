"""A session as a project: its files, its choices, its questions and its runs. Results are worked out again."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from .. import storage
from ..answers import Measured, Pairing
from ..choices import CaseFile, Choices, Question
from ..errors import Action, Note, Remedy, RocError
from ..messages import tr, tr_n
from ..models.families import FAMILIES
from ..phrases import listed, named
from ..progress import Progress, silent
from ..readers.reading import files_of
from ..storage import Archive, AskedV1, EarlierV1, FileV1, HeldV1, OutlineV1, ProjectV3, RunV2, require
from ..tables import STANDARD_INPUT, File, Packed
from ..version import __version__
from .first_guesses import with_guesses
from .other_data import held_to_outline, outline_of, with_data
from .questions import caught_up
from .result import Asked, Outline, Run, Superseded
from .runs import find_run, restored
from .state import Session


class Reporting(NamedTuple):
    """What a command printed beside its result: the reasons for these cases, from 0, and the statistics."""

    explained: Sequence[int] = ()
    statistics: bool = False


class Stamp(NamedTuple):
    """A project's file, and its checksum when it was last opened or saved here."""

    path: Path
    checksum: str


@dataclass(frozen=True, eq=False)
class Project:
    """`notes` say what has happened to its files. `changed` are the linked ones that are not as they were saved."""

    session: Session
    holds_data: bool = True
    reporting: Reporting = field(default_factory=Reporting)
    notes: tuple[Note, ...] = ()
    changed: tuple[Path, ...] = ()
    stamp: Stamp | None = None


def check_project_name(path: Path) -> None:
    if not storage.looks_like_project(path):
        raise RocError(tr("A project's name ends in .rocp, and {name} does not.", name=path.name))


def _portable(path: str | Path) -> str:
    """Uses forward slashes. A path from another system stays as it is."""
    return Path(path).as_posix() if str(path)[1:2] == ":" or str(path)[0] in "/\\" else Path(path).absolute().as_posix()


def _sources(session: Session) -> Iterator[str]:
    choices = session.choices
    yield from filter(None, (choices.model_path, *choices.paths))
    questions = (*(each.question for each in session.asked), *(run.question for run in session.runs))
    subjects = (choices.case_file, *(question.subject for question in questions))
    yield from (each.path for each in subjects if isinstance(each, CaseFile))


def _files(session: Session) -> dict[Path, File]:
    """Lists the files, preferring those already read: only they hold piped data."""
    read = [*(session.table.files if session.table else ()), *(file for each in session.results for file in each.files)]
    chosen = (File(path) for source in _sources(session) for path in files_of(Path(source), session.held))
    return {file.path: file for file in (*chosen, *read)}


def check_nothing_is_lost(project: Project, path: Path) -> list[Note]:
    """Refuse to save over another window's work, or over named runs. The notes name runs that are made anew."""
    if not path.is_file():
        return []
    try:
        saved = storage.read_project_file(path, with_data=False)
    except RocError:  # there is no work to be had from it
        return []
    if project.stamp and storage.real_path(project.stamp.path) == storage.real_path(path):
        if saved.stamp == project.stamp.checksum:
            return []
        text = tr(
            "{file} was saved by another window or command since it was opened here. Saving over it would lose that "
            "work.",
            file=path.name,
        )
        raise RocError(text, Remedy(Action.REPLACE_PROJECT))
    ours = {run.name: dict(run.measured.values) for run in project.session.runs}
    theirs = {run.name: run.values for run in saved.project.runs if run.name}
    if lost := [name for name in theirs if name not in ours]:
        text = tr(
            "{file} holds named runs, {runs}, which saving over it would lose. Open that project and add to it, or "
            "choose another name.",
            file=path.name,
            runs=named(lost),
        )
        raise RocError(text, Remedy(Action.REPLACE_PROJECT))
    anew = [name for name, measures in theirs.items() if measures != ours[name]]
    text = tr("This replaces the earlier figures of {runs} in {file}.", runs=named(anew), file=path.name)
    return [Note(text, warning=True)] if anew else []


def save_project(project: Project, path: Path, progress: Progress = silent, may_replace: bool = False) -> Project:
    """Returns the project as it was saved, which from now on holds what it packed."""
    check_project_name(path)
    notes = () if may_replace else tuple(check_nothing_is_lost(project, path))
    session = project.session
    files = _files(session)
    known = _checksums(session)
    if not project.holds_data:
        for at in files:
            if at == STANDARD_INPUT or (at in session.held and not at.is_file()):
                raise RocError(tr("There is no file {path} to link to. Keep the data inside the project.", path=at))
        stamp = _write(replace(project, session=replace(session, held={})), path, {})
        return replace(project, notes=notes, stamp=stamp)
    needed = {*known, *map(Path, session.choices.paths)}  # but the test file of an old run may be gone
    packed = {
        at: Packed.of(file, progress)
        for at, file in files.items()
        if at not in session.held and (at in needed or at.is_file())
    }
    whole = replace(project, session=replace(session, held={**session.held, **packed}), notes=notes)
    if changed := [at.name for at, copy in packed.items() if copy.sha256 != known.get(at, copy.sha256)]:
        stamp = _write(whole, path, {})
        text = tr(
            "{files} changed after being read. The project holds what is there now: results may differ.",
            files=listed(changed),
        )
        return replace(project, notes=(*notes, Note(text, warning=True)), stamp=stamp)
    table = session.table
    held = whole.session.held
    cache = storage.cache_of(table, sum(held[at].size for at in table.paths)) if table else {}
    return replace(whole, stamp=_write(whole, path, cache))


def keep_project(project: Project, path: Path) -> None:
    """Saves quickly for crash recovery, linking to every file not already held."""
    _write(project, path, {})


def _checksums(session: Session) -> dict[Path, str]:
    return {**session.checksums, **{at: digest for each in session.results for at, digest in each.checksums.items()}}


def _write(project: Project, path: Path, members: dict[str, bytes]) -> Stamp:
    files = _files(project.session)
    known = _checksums(project.session)
    entries = []
    for number, at in enumerate(files, 1):
        if copy := project.session.held.get(at):
            member = f"data/{number}/{at.name.encode(errors='replace').decode()}.gz"
            members[member] = copy.zipped
            entries.append(FileV1(_portable(at), None, copy.sha256, HeldV1(member, copy.size)))
        else:
            entries.append(FileV1(_portable(at), _nearby(at, path), known.get(at), None))
    return Stamp(path, storage.write_project_file(Archive(_document(project, entries), members), path, files))


def _nearby(file: Path, project: Path) -> str | None:
    with suppress(ValueError):  # on Windows, there is no way from one drive to another
        return Path(os.path.relpath(file, project.absolute().parent)).as_posix()
    return None


def _document(project: Project, files: Sequence[FileV1]) -> ProjectV3:
    session = project.session
    asked = (AskedV1(storage.question_document(each.with_paths(_portable)), names) for each, names in session.asked)
    runs = (
        RunV2(
            run.number,
            run.name,
            storage.choices_document(run.choices.with_paths(_portable)),
            storage.question_document(run.question.with_paths(_portable)),
            run.data,
            run.columns,
            {key: None if value is None else float(value) for key, value in run.measured.values.items()},
            {key: (float(low), float(high)) for key, (low, high) in run.measured.intervals.items()},
            storage.plain(run.measured.curves),
            run.measured.positive,
            (pairing.cases, tuple(pairing.influences)) if (pairing := run.measured.pairing) else None,
        )
        for run in session.runs
    )
    earlier = (EarlierV1(tuple(map(storage.block_document, each.blocks)), each.results) for each in session.superseded)
    return ProjectV3(
        project.holds_data,
        tuple(files),
        storage.choices_document(session.choices.with_paths(_portable)),
        tuple(asked),
        tuple(runs),
        tuple(earlier),
        tuple(project.reporting.explained),
        project.reporting.statistics,
        OutlineV1(*outline) if (outline := outline_of(session)) else None,
    )


def open_project(path: Path, progress: Progress = silent) -> Project:
    """Opens a project without reading or learning. A large table may be cached."""
    archive = storage.read_project_file(path)
    saved = archive.project
    places = {file.path: _located(file, path) for file in saved.files}
    with storage.refusing_damage(path):
        session = _session(archive, places)
    for place, packed in session.held.items():
        packed.check(place.name, progress)
    changed = tuple(
        places[file.path]
        for file in saved.files
        if file.sha256 and not file.held and places[file.path].is_file()
        if File(places[file.path]).checksum(progress) != file.sha256
    )
    reporting = Reporting(saved.explained, saved.statistics)
    return Project(session, saved.holds_data, reporting, _change_notes(changed), changed, Stamp(path, archive.stamp))


def _change_notes(changed: Sequence[Path]) -> tuple[Note, ...]:
    text = tr_n(
        "{files} has changed since the project was saved. Results come from the files as they are now; the earlier "
        "runs keep their figures.",
        "{files} have changed since the project was saved. Results come from the files as they are now; the earlier "
        "runs keep their figures.",
        len(changed),
        files=listed(path.name for path in changed),
    )
    return (Note(text, warning=True),) if changed else ()


def reopened(path: Path, data: Sequence[str] = (), run: str | None = None, progress: Progress = silent) -> Project:
    """Opens a project and recomputes its results. `data` replaces its training data, or a saved model's cases."""
    project = open_project(path, progress)
    session = project.session
    choices = session.choices
    cases = (choices.case_file.path,) if choices.case_file else ()
    replaced = (*data, *(cases if session.is_loaded else choices.paths)) if data else ()
    expected = {file.absolute() for source in replaced for file in files_of(Path(source), {})}
    notes = _change_notes([file for file in project.changed if file.absolute() not in expected])
    if data and not session.is_loaded:
        session = with_data(session, data)
    session = held_to_outline(check_links(session), progress)
    session = (session if run is None else restored(session, find_run(session, run))).defined(progress)
    if data and session.is_loaded:
        session = _with_cases(session, data)
    if not (session.choices.class_name or session.asked or session.is_loaded or session.detects):
        session = with_guesses(session)  # it was saved before step 2; a detector needs no class
    return replace(project, session=caught_up(session.learned(progress), progress), notes=notes)


def _with_cases(session: Session, data: Sequence[str]) -> Session:
    if len(data) > 1:
        raise RocError(tr("A saved model classifies one file at a time."))
    choices = session.choices
    file = choices.case_file
    question = Question(replace(file, path=data[0]) if file else CaseFile(data[0]), choices.deciding)
    analyses = next((names for asked, names in reversed(session.asked) if asked.subject == file), ())
    return replace(session.releasing(*data).choosing(choices.asking(question)), waiting=(Asked(question, analyses),))


def check_links(session: Session, progress: Progress = silent) -> Session:
    for source in session.choices.paths:
        if not any(each in session.held or each.exists() for each in files_of(Path(source), session.held)):
            text = tr(
                "The project links to {path}, which is not there. Put it back, or choose the data anew.", path=source
            )
            raise RocError(text, Remedy(Action.FIND_DATA))
    return session


def _located(file: FileV1, project: Path) -> Path:
    """A linked file may have moved together with its project."""
    nearby = Path(os.path.normpath(project.absolute().parent / file.nearby)) if file.nearby else None
    return nearby if nearby and nearby.is_file() else Path(file.path)


def _session(archive: Archive, places: Mapping[str, Path]) -> Session:
    saved = archive.project
    held = {}

    def local(path: str) -> str:
        require(path and "\0" not in path, tr("a file has no name"))
        return str(places.get(path, Path(path)))

    def choices(saved: storage.ChoicesV2) -> Choices:
        relocated = storage.choices_from(saved).with_paths(local)
        require(relocated.branch in FAMILIES, tr("it is for a kind of model that does not exist"))
        return relocated

    for file in saved.files:
        if file.held:
            fault = tr("it lacks its copy of {file}", file=Path(file.path).name)
            require(file.held.member in archive.members and file.sha256, fault)
            held[Path(file.path)] = Packed(archive.members[file.held.member], file.held.size, file.sha256 or "")
    asked = (Asked(storage.question_from(each.question).with_paths(local), each.follow_ups) for each in saved.asked)
    require(all(len(x) == len(y) for run in saved.runs for x, y in run.curves.values()), tr("a curve is uneven"))
    runs = (
        Run(
            run.number,
            run.name,
            choices(run.choices),
            storage.question_from(run.question).with_paths(local),
            run.data,
            Measured(
                run.values, run.intervals, run.curves, run.positive, Pairing(*run.pairing) if run.pairing else None
            ),
            run.columns,
        )
        for run in saved.runs
    )
    earlier = tuple(Superseded(list(map(storage.block_from, each.blocks)), (), each.results) for each in saved.earlier)
    outline = Outline(saved.outline.columns, saved.outline.classes) if saved.outline else None
    session = Session(choices(saved.choices), logged=True, held=held, outline=outline)
    session = replace(session, waiting=tuple(asked), runs=tuple(runs), superseded=earlier)
    if archive.written_by != __version__ or (table := storage.cached_table(archive.members)) is None:
        return session
    require(set(table.paths) <= held.keys(), tr("its table is not that of its files"))
    return replace(session, table=table, checksums=session.checksums_of(table.files, silent))
